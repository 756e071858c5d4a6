// What the three kernels share: blocks that stay, and walk through the tiles.
#pragma once

#include "gpu/stem/staging.hpp"

namespace ck::gpu::stem {

struct Persistent {
    static constexpr int kThreads = kBlockThreads;
    static constexpr int kLdsBytes = kMostLdsBytes;
    static constexpr bool kIsPass = true;
#ifdef CK_BACKEND_HIP
    static constexpr int kResidentBlocks = 1;
#else
    static constexpr int kResidentBlocks = kNvidiaBlocks;
#endif

    Layout layout;

    struct Role {
        int walker;
        int part;
    };

    /// Neighbouring blocks share their tiles, so that all but one find them in the L2 cache.
    CK_DEVICE Role role_of(long_index_t block) const {
        const auto [walker, part] = divide(static_cast<int>(block), layout.parts);
        return {walker, part};
    }

    /// Calls `stage(kernel, tile)` and then `multiply(kernel, tile)` for each of a block's tiles.
    /// LDS has room for just one, so `kernel.prefetch_tile` brings the next as far as the L2 cache.
    template <class Kernel, class Stage, class Multiply>
    static CK_DEVICE void walk(const Kernel& kernel, Role role, Stage stage, Multiply multiply) {
        CK_NO_UNROLL
        for (int index = role.walker; index < kernel.layout.tiling.count;
             index += kernel.layout.walkers) {
            const Kernel& stager = reread(kernel);
            const Box tile = stager.layout.tiling.tile(index);
            stage(stager, tile);
            barrier();  // The tile is in LDS.
            if (role.part == 0) reread(kernel).prefetch_tile(index + kernel.layout.walkers);
            multiply(reread(kernel), tile);
            barrier();  // Every wave has read it.
        }
    }

    /// Shares out a tile's items among the waves: `visit(first_pixel, first_channel)`.
    template <class Multiplier, Item kItem, class Visit>
    CK_DEVICE void for_each_item(const Box& tile, Visit visit) const {
        const int items = ceil_div(pixels_of(tile), kItem.length) * layout.channel_groups.value();
        CK_NO_UNROLL
        for (int item = Multiplier::uniform(thread_index() / Multiplier::kLanes); item < items;
             item += kThreads / Multiplier::kLanes) {
            const auto [along, across] = divide(item, layout.channel_groups);
            visit(along * kItem.length, across * kItem.channels);
        }
    }

    /// With the columns beyond its edge.
    CK_DEVICE int pixels_of(const Box& tile) const {
        return tile.rows * layout.tiling.columns.value();
    }
};

template <class Kernel>
void launch_persistent(const Kernel& kernel, const core::Launch& launch) {
    launch_kernel(kernel, kernel.layout.blocks(), launch,
                  {.threads = Kernel::kThreads,
                   .spare_lds_bytes = Kernel::kLdsBytes - kernel.layout.lds_bytes});
}

}  // namespace ck::gpu::stem
