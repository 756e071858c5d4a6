// What the host tells the kernels of depthwise_kernels.hpp.
#pragma once

#include "gpu/epilogue/output.hpp"
#include "gpu/epilogue/splits.hpp"
#include "gpu/narrow/sliding.hpp"

namespace ck::gpu::narrow {

inline constexpr int kDepthwiseThreads = 128;
inline constexpr int kDepthwiseLdsBytes = 16 << 10;
inline constexpr int kDepthwiseBlocks = 3;
/// The width of a thread's strip.
inline constexpr int kStripPixels = 4;
/// Where taps are as far apart as outputs, this many along X share their loads.
inline constexpr int kSharedTaps = 4;

/// x or y.
struct Images {
    const void* data;
    std::uint32_t pixel_stride;
    Access access;
};

/// A thread owns one run of channels, and a block a slab of `runs`.
struct DepthwiseJob {
    Sliding sliding;
    Strips strips;
    int channels;
    int taps_at_once;
    Divisor runs;
    Divisor slabs;
    Images a;
};

struct DepthwiseSlideJob : DepthwiseJob {
    const void* weights;
    long_index_t group_stride;
    long_index_t tap_stride;
    Divisor taps;
    Recipe recipe;
    Output output;

    long_index_t blocks() const {
        return long_index_t{strips.tiles} * slabs.value() * sliding.phase_count();
    }
};

/// A set is the taps that a thread sums: `taps_at_once` of one row of the filter. `a` is x.
struct DepthwiseWeightJob : DepthwiseJob {
    Images y;
    Divisor sets_along[core::kSpatialRank];
    Divisor block_sets;
    Divisor set_blocks;
    int walkers;  ///< The blocks that share the tiles of one slab and of some sets: the splits.
    PartialSums partials;

    long_index_t blocks() const {
        return long_index_t{walkers} * slabs.value() * set_blocks.value();
    }
};

Result<core::Plan> plan_depthwise(const core::ImplicitMatmul& problem,
                                  const runtime::Device& device);
DepthwiseSlideJob depthwise_slide_job(const core::ImplicitMatmul& problem,
                                      const runtime::Device& device);
DepthwiseWeightJob depthwise_weight_job(const core::ImplicitMatmul& problem,
                                        const core::Launch& launch);

/// The weights as one matrix of taps x channels, which is how the splits lie.
core::Matmul by_taps(const core::Matmul& weights);

}  // namespace ck::gpu::narrow
