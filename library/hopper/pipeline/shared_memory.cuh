// The kernel's shared memory: the barriers, each consumer warp's own buffers, and a ring of stages
// that each hold one step of A and B.
#pragma once

#include "hopper/params.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {

/// A stage, with the parity of the lap that its barriers are on.
struct RingPosition {
    int index = 0;
    int parity = 0;

    CK_DEVICE void advance(int stages) {
        if (++index == stages) {
            index = 0;
            parity ^= 1;
        }
    }

    CK_DEVICE void skip(int count, int stages) {
        const auto target = static_cast<unsigned>(index + count);
        index = static_cast<int>(target % stages);
        parity ^= static_cast<int>(target / stages % 2);
    }
};

template <Tile tile>
class SharedMemory {
  public:
    CK_DEVICE explicit SharedMemory(const Params& params) : params_(params) {
        extern __shared__ __align__(kSwizzleBytes) std::byte memory[];
        start_ = uniform(static_cast<SharedAddress>(__cvta_generic_to_shared(memory)));
    }

    CK_DEVICE SharedAddress ring() const { return start_ + params_.ring_offset; }
    /// Both producers have loaded the stage.
    CK_DEVICE Barrier full(int stage) const { return {start_ + stage * Barrier::kBytes}; }
    /// Every block that shares this one's loads has finished with the stage.
    CK_DEVICE Barrier empty(int stage) const { return full(kMaxStages + stage); }
    /// The other parts of a split K have sent their sums.
    CK_DEVICE Barrier parts_came() const { return empty(kMaxStages); }
    // A tile that normalises has no split K.
    CK_DEVICE Barrier gammas_and_betas_came() const { return empty(kMaxStages); }
    CK_DEVICE Barrier mailboxes_opened() const { return empty(kMaxStages + 1); }
    CK_DEVICE SharedAddress gammas_and_betas() const { return start_ + kBarrierBytes; }
    CK_DEVICE SharedAddress buffers_of(int warp) const {
        return start_ + tile.warps_offset() + warp * params_.epilogue.warp_bytes;
    }

    /// Called by every warp, because one init takes 40 ns. The cluster must then synchronise.
    CK_DEVICE void init_barriers(int warp) const {
        if (!elect_one()) return;
        CK_NO_UNROLL
        for (int stage = warp; stage < params_.stages; stage += tile.warps()) {
            full(stage).init(2);
            empty(stage).init(tile.warps_per_tile() * params_.cluster.sharers());
        }
        if (tile.may_split_k() && warp == tile.warps() - 1 && params_.cluster.k > 1) {
            // The warps whose rows this block finishes: see `Consumer::owns_rows`.
            const int last = tile.consumer_warps() - 1 - static_cast<int>(blockIdx.z);
            parts_came().init(1 + (max(last, 0) >> (__ffs(params_.cluster.k) - 1)));
        }
        if (tile.normalizes() && warp == tile.warps() - 1) gammas_and_betas_came().init(32);
        if (tile.normalizes() && warp == tile.warps() - 2) mailboxes_opened().init(32);
        publish_barrier_inits();
    }

  private:
    const Params& params_;
    SharedAddress start_;
};

}  // namespace ck::hopper
