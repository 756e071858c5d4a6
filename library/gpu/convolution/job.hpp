// What the host tells the portable convolution kernels.
//
// Taps x channels is one dimension of the product, in which each tap's channels are padded to whole
// chunks. A chunk thus lies in one pixel, and a step may hold several taps.
#pragma once

#include "gpu/convolution/lattice.hpp"
#include "gpu/epilogue/output.hpp"
#include "gpu/epilogue/splits.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// Lines of neighbouring channels: the pixels of x or y, or the filters of w.
struct Factor {
    const void* data;
    long_index_t group_stride;
    std::uint32_t pitch;
    int channels;
};

struct Factors {
    Factor a;
    Factor b;
    bool are_wide;  ///< Both allow `Access::Wide`.
    bool have_whole_chunks;
};

/// How a convolution falls into tiles.
struct Tiling {
    /// E and the Ds as the kernel's epilogue sees them.
    core::Matmul result;
    long_index_t tiles_m;
    long_index_t tiles_n;  ///< Of all phases.
    long_index_t steps;    ///< Of the phase with the most taps.
    double mean_steps;
};

struct ConvolutionJob {
    TileOrder order;  ///< Its batch is the groups.
    int split_steps;
    Factors factors;
    PartialSums partials;
    Recipe recipe;
    Output output;
};

/// Forward and backward data, whose E is images. Each phase has the rows of the longest, and its
/// own columns of tiles, so the blocks that read the same pixels run together.
struct ImageJob {
    struct Axis {
        /// Finding a phase takes several divisions, so those of the usual strides are listed.
        static constexpr int kListed = 4;

        core::PhasedAxis phased;
        core::Phase listed[kListed];
        Divisor phases;
        Divisor longest;
        /// A phase that has any taps has the first of these counts, or one less.
        Divisor taps[2];
        int filter_length;

        CK_INLINE Divisor taps_of(const core::Phase& phase) const {
            return taps[phase.taps < taps[0].value() ? 1 : 0];
        }
    };

    ConvolutionJob product;
    Axis axes[kSpatialRank];
    bool is_backward;
    bool has_phases;
    bool has_alike_outputs;  ///< And k is not split.
    int rows;
    Divisor phase_tiles;  ///< Along n.
    Divisor tap_chunks;
    std::uint32_t tap_stride;
};

/// Backward weight.
struct WeightJob {
    ConvolutionJob product;
    Lattice windows;
    Lattice taps;
    int pixels;
    int tap_count;
    /// A tap has so many units of 2^`unit_shift` columns.
    Divisor tap_units;
    int unit_shift;
    /// If so, the epilogue sees one matrix for each group and tap, and else one for each group.
    bool is_padded;
};

Factors factors_of(const core::ImplicitMatmul& problem, const Figures& chip);
Tiling tiling_of(const core::ImplicitMatmul& problem, const Tile& tile);

/// The launch's variant is the number of splits of k.
ImageJob image_job(const core::ImplicitMatmul& problem, const Tiling& tiling,
                   const core::Launch& launch);
WeightJob weight_job(const core::ImplicitMatmul& problem, const Tiling& tiling,
                     const core::Launch& launch);

}  // namespace ck::gpu
