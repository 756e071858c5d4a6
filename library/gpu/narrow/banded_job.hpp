// What the host tells the kernel of banded_kernel.hpp.
#pragma once

#include "gpu/epilogue/output.hpp"
#include "gpu/narrow/tiling.hpp"

namespace ck::gpu::narrow {

/// The kernel is compiled for tiles of these many pairs of rows.
inline constexpr int kShortPairs = 4;
inline constexpr int kTallPairs = 7;
/// As many as the registers of an H100's multiprocessor hold.
constexpr int banded_resident_threads(int pairs) { return pairs == kTallPairs ? 512 : 640; }

/// Of four channels of a wave's sums in LDS. The other four then start in other banks.
CK_INLINE constexpr int half_sums_bytes(int pairs) {
    return (2 * pairs * kFragmentColumns + 4) * kChunkBytes;
}

/// One tap of the band in LDS: the weights between two octets.
inline constexpr int kTapBytes = kOctet * kChunkBytes;

/// The weights of a slab in LDS: by the tile's octets, planes, lines and rows. A line is one tap
/// along X for one of the bundle's octets in the patch. Its rows are those of the patch, and hold
/// zeros where they have no tap. They start with the rows between a pair's two pixels.
struct Band {
    int start;  ///< In LDS.
    Divisor planes;
    Divisor lines;
    int row_pairs;
    Divisor tap_rows;  ///< From one tap along Y to the next.
    int count;         ///< Of all lines.

    CK_INLINE int line_bytes() const { return 2 * row_pairs * kTapBytes; }
};

struct BandedJob : TileJob {
    Patch patch;
    Band band;
    int tap_bytes;  ///< From one tap along X to the next, in the patch.
    int wave_sums_bytes;

    core::InputMatrix weights;
    long_index_t tap_stride;
    bool has_wide_weights;
    bool finishes_early;  ///< Whether an `EarlyFinisher` can run the epilogue.
    int matrix_d;         ///< If so, the D that is not a bias. Else, or with none, -1.
    Recipe recipe;
    Output output;

    long_index_t blocks() const {
        return long_index_t{walkers} * slabs.count.value() * sliding.phase_count();
    }
};

Result<core::Plan> plan_banded(const core::ImplicitMatmul& problem, const runtime::Device& device);
BandedJob banded_job(const core::ImplicitMatmul& problem, const core::Launch& launch);

}  // namespace ck::gpu::narrow
