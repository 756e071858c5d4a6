// How the matrix kernels for narrow groups cut up a convolution. An octet is eight channels of one
// pixel: one chunk of 16-bit factors. A tile is a slab of octets by a few strips of pixels, and its
// patch is the part of a factor that the tile meets.
#pragma once

#include "gpu/chip/figures.hpp"
#include "gpu/chip/vendor.hpp"
#include "gpu/narrow/sliding.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu::narrow {

inline constexpr int kOctet = 8;
inline constexpr int kTileThreads = 256;
/// The pixels of one matrix operation lie side by side, in this many columns of a tile.
inline constexpr int kFragmentColumns = 16;

/// The fewest groups whose channels are whole octets, both in the patch and in the tile.
struct Bundles {
    int count;
    Divisor patch_channels;  ///< Of one group.
    Divisor tile_channels;
    Divisor patch_octets;  ///< Of one bundle.
    Divisor tile_octets;

    /// The first of the patch's octets in the bundle of one of the tile's.
    CK_INLINE int patch_octet_for(int tile_octet) const {
        return tile_octets.quotient(tile_octet) * patch_octets.value();
    }
};

/// A slab is some bundles. Only the last may have fewer.
struct Slabs {
    Divisor count;
    int patch_octets;
    Divisor tile_octets;
    int all_tile_octets;
};

/// One plane of a factor under a tile, and how it lies in LDS: by rows, strips, pixels and octets.
struct Patch {
    const std::uint16_t* data;
    std::uint32_t pixel_stride;
    int all_octets;
    std::uint32_t lengths[core::kSpatialRank];
    std::uint32_t steps[core::kSpatialRank];  ///< From one pixel of the tile to the next.

    Divisor octets;
    Divisor width;  ///< Of a strip.
    int rows;
    int chunks_in_row;
    int pixel_bytes;
    int strip_bytes;
    int row_bytes;

    CK_INLINE int bytes() const { return rows * row_bytes; }
};

/// What `Patch` needs to know of a factor.
struct Factor {
    core::InputMatrix matrix;
    int all_octets;
    Lengths lengths;
    Lengths steps;
};

/// The factor that `sliding` calls A.
Factor factor_under(const Sliding& sliding, const core::InputMatrix& matrix,
                    const Bundles& bundles);

/// What the matrix kernels' arguments have in common.
struct TileJob {
    Sliding sliding;
    Bundles bundles;
    Slabs slabs;
    Strips strips;
    int threads;
    int lds_bytes;
    int resident;  ///< Blocks on a compute unit.
    int walkers;   ///< The blocks that take turns at the tiles, and differ in nothing else.

    BlockShape shape() const {
        return {.threads = threads, .spare_lds_bytes = kMostLdsBytes - lds_bytes};
    }
};

/// The same geometry. One that has only a W gets only an H, since strips are tall and may be thin.
core::Geometry upright(core::Geometry geometry);

/// Or why the matrix kernels cannot take the problem. A block has at most `waves`.
Result<Bundles> bundles_of(const core::ImplicitMatmul& problem, int waves);

/// As even as can be, with at most `most_octets` in a tile, or else one bundle.
Slabs slabs_of(const Bundles& bundles, int most_octets);

/// Those of a tile fill its `columns` in turn.
Strips strips_of(int images, const Lengths& lengths, int rows, int columns);

/// A strip's last pixel meets `window_width` pixels. Nothing if that would overflow any LDS.
std::optional<Patch> patch_of(const Factor& factor, int octets, const Strips& strips,
                              long_index_t rows, long_index_t window_width);

/// How many blocks a compute unit holds: 0 if they are too large. On NVIDIA its registers hold
/// `most_threads`.
int resident_blocks(long_index_t lds_bytes, int threads, int most_threads,
                    const runtime::Device& device);

Refusal too_large_a_window(const core::Geometry& geometry);

/// The fastest of `variants`. `plan_of(variant)` gives nothing for one that does not fit.
template <class PlanOf>
Result<core::Plan> fastest_plan(int variants, const core::Geometry& geometry,
                                const PlanOf& plan_of) {
    std::optional<core::Plan> best;
    for (int variant = 0; variant < variants; ++variant) {
        const std::optional<core::Plan> plan = plan_of(variant);
        if (plan && (!best || plan->microseconds < best->microseconds)) best = plan;
    }
    if (!best) return too_large_a_window(geometry);
    return *best;
}

}  // namespace ck::gpu::narrow
