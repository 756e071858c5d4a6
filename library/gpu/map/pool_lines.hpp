// Pooling in two steps, for windows that overlap much and for channels that are no aligned runs.
// A line of an image, with its channels, is one stretch of memory. Threads first pool down the
// columns, a chunk at a time wherever the pixels end, and leave the results in LDS. They then pool
// along the lines, an element at a time. Each does both for a band of output lines at once.
#pragma once

#include "core/map/window.hpp"

namespace ck::gpu {

inline constexpr int kLineThreads = 256;
inline constexpr int kBandLines = 4;
/// Of a line, or of the lines of several bands, that a block holds.
inline constexpr int kStagedElements = 2048;

/// A block takes a segment of the width and a slice of the channels, in one band or a few. Sizes
/// and strides are in elements.
struct LineJob {
    struct Axis {
        /// In slices along the channels, in bands along the height, and in segments along the
        /// width.
        Divisor count;
        long_index_t x_stride;
        long_index_t y_stride;
    };

    const void* x;
    void* y;
    core::ElementType type;
    bool is_sum;
    bool is_aligned;
    float tap_count;
    std::uint32_t neutral_word;
    Axis axes[core::Window::kRank];
    /// From `kDepth` on.
    core::Slide slides[3];
    int channels;
    int y_height;
    int y_width;
    /// From a line's first element to its last.
    int line_span;

    Divisor slice_channels;
    /// Whether a slice is neighbouring channels, and not a single one with lines of its own.
    bool has_channels_last;
    Divisor segment_width;
    /// A band's elements are staged as pieces: one for each pixel, or one for all if they follow
    /// on.
    Divisor piece_chunks;
    Divisor band_chunks;
    bool is_one_piece;
    /// From pixel to pixel, in LDS.
    int pitch;
    int bands;
    int block_bands;
    int blocks;
    int early_blocks;
};

void launch_line_pool(const LineJob& job, const core::Launch& launch);

}  // namespace ck::gpu
