// How pooling is divided among threads. A thread has a few channels or images of a band of
// windows, one below the other. Where windows are few and large, it has only a share of one.
#pragma once

#include "core/map/window.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {

inline constexpr int kPoolThreads = 128;
inline constexpr int kPoolLanes = 32;
/// Of the narrow kernel's runs, whose elements or pairs lie far apart along the batch or the
/// channels.
inline constexpr int kSpacedLength = 4;
/// See `PoolJob::shares_lines`.
inline constexpr int kSharedSide = 3;

/// Fewer than 2^31 threads' work. Strides are in elements.
struct PoolJob {
    struct Axis {
        /// In runs along the batch or the channels, in bands along the height, and else in outputs.
        Divisor length;
        /// Where the job starts.
        int first;
        std::uint32_t x_stride;
        std::uint32_t y_stride;
        std::uint32_t index_stride;
    };

    const void* x;
    void* y;
    std::int32_t* indices;
    core::ElementType type;
    core::Window::Kind kind;
    /// Whether neighbouring threads have neighbouring channels, and not neighbouring columns.
    bool channels_first;
    /// The channels that a thread moves at once: `kRunLength`, or in a spaced run one or a pair.
    int neighbours;
    /// Within a run that is spaced.
    long_index_t x_spacing;
    long_index_t y_spacing;
    long_index_t index_spacing;
    /// Those that start before the previous kernel has ended.
    int early_blocks;
    float tap_count;
    std::uint32_t neutral_word;
    /// The product of the axes' lengths.
    int count;
    int band_rows;
    /// Whether windows are up to `kSharedSide` high and wide, one deep, and overlap but for a line.
    bool shares_lines;
    int y_height;
    /// 2^`share_bits` threads share a window, which they cut along `shared_axis`.
    int share_bits;
    int shared_axis;
    Axis axes[core::Window::kRank];
    /// From `kDepth` on.
    core::Slide slides[3];
    long_index_t tap_steps[3];
};

/// The bits of an element that changes no result, repeated.
std::uint32_t neutral_word(const core::Window& window);

/// Fitted to an H100.
struct PoolCost {
    /// Against the speed of memory.
    double slowness;
    /// An output's instructions take as long as moving so many bytes does.
    double output_bytes;
    /// For one load after another.
    double waiting_us;
};

core::Plan plan_pool(const core::Window& window, const PoolCost& cost,
                     const runtime::Device& device);

void launch_pool(const PoolJob& job, long_index_t blocks, const core::Launch& launch);

}  // namespace ck::gpu
