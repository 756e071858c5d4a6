// How pooling is divided among threads. A thread has a few neighbouring channels of a band of
// windows, one below the other. Where windows are few and large, it has only a share of one.
#pragma once

#include "core/map/window.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {

inline constexpr int kPoolThreads = 128;
inline constexpr int kPoolLanes = 32;

/// Fewer than 2^31 threads' work. Strides are in elements.
struct PoolJob {
    struct Axis {
        /// In runs along the channels, in bands along the height, and else in outputs.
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
    float tap_count;
    /// The bits of an element that changes no result, repeated.
    std::uint32_t neutral_word;
    /// The product of the axes' lengths.
    int count;
    int band_rows;
    int y_height;
    /// 2^`share_bits` threads share a window, which they cut along `shared_axis`.
    int share_bits;
    int shared_axis;
    Axis axes[core::Window::kRank];
    /// From `kDepth` on.
    core::Slide slides[3];
    long_index_t tap_steps[3];
};

/// A kernel that moves `kRunLength` channels at once, and one that moves single elements.
void launch_wide_pool(const PoolJob& job, long_index_t blocks, const core::Launch& launch);
void launch_narrow_pool(const PoolJob& job, long_index_t blocks, const core::Launch& launch);

}  // namespace ck::gpu
