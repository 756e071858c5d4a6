// What the host tells a stem kernel.
//
// In LDS, the chunks of a matrix are evenly spaced along both its rows and its columns, and eight
// neighbouring rows meet no bank twice. x and w lie as planes: one for each chunk of a row, in
// which the rows follow each other. y lies pixel by pixel, because `cp.async` is slow to
// scatter a line of memory: as planes, backward weight took 20-40% longer on an H100.
#pragma once

#include "core/convolution/implicit_matmul.hpp"
#include "gpu/chip/vendor.hpp"
#include "gpu/epilogue/output.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu::stem {

using Element = std::uint16_t;
inline constexpr int kChunkElements = 8;
inline constexpr int kBlockThreads = 256;
inline constexpr int kNvidiaBlocks = 2;

/// LDS begins with zeros, at which a lane points when it has nothing to read.
inline constexpr int kZeroBytes = 128;

/// What one wave sums at a time.
struct Item {
    int length;  ///< In pixels, cells or columns of E.
    int channels;
};
inline constexpr Item kForwardItem{64, 32};
inline constexpr Item kDataItem{64, 16};
inline constexpr Item kWeightItem{48, 32};

/// How many chunks of x a thread asks for at once. Backward weight has fewer registers to spare.
inline constexpr int kForwardLoads = 8;
inline constexpr int kWeightLoads = 4;

/// Backward data gives each phase so many of an item's channels.
inline constexpr int kPhaseChannels = 4;

/// Some planes, rows and columns of one image. It may reach outside the image.
struct Box {
    int image;
    int plane;
    int row;
    int column;
    int planes;
    int rows;
    int columns;
};

/// Cuts each plane of the windows' positions into tiles.
struct Tiling {
    core::WindowAxis axes[core::kSpatialRank];
    int rows;
    Divisor columns;
    Divisor across;
    Divisor down;
    Divisor planes;
    int count;

    /// It is smaller at the edges.
    CK_INLINE Box tile(int index) const {
        const int column = across.take_digit(index) * columns.value();
        const int row = down.take_digit(index) * rows;
        const int plane = planes.take_digit(index);
        return {index,
                plane,
                row,
                column,
                1,
                std::min(rows, axes[1].y_length - row),
                std::min(columns.value(), axes[2].y_length - column)};
    }

    /// What the windows of a tile see.
    CK_INLINE Box patch_of(const Box& tile) const {
        return {tile.image,
                tile.plane * axes[0].step - axes[0].left_pad,
                tile.row * axes[1].step - axes[1].left_pad,
                tile.column * axes[2].step - axes[2].left_pad,
                axes[0].taps,
                (tile.rows - 1) * axes[1].step + axes[1].taps,
                (tile.columns - 1) * axes[2].step + axes[2].taps};
    }
};

/// A block keeps to one part of the channels, and takes every so-manyth tile.
struct Layout {
    Tiling tiling;
    int walkers;  ///< Blocks for each part.
    Divisor parts;
    Divisor channel_groups;  ///< Items of one part, side by side along the channels.
    Divisor column_groups;   ///< For backward weight, the same along E's columns.
    /// Of the operand that follows the zeros in LDS: from one plane of w, or pixel of y, to the
    /// next.
    int pitch;
    int patch_offset;
    int patch_pitch;  ///< Likewise, for x or y.
    int rows_offset;  ///< For forward, of the list of the tile's rows of E.
    int lds_bytes;

    int blocks() const { return walkers * parts.value(); }
};

/// Tiles go through a tensor roughly in order, so each one stands for an equal share of its bytes.
struct Shares {
    const std::byte* data;
    long_index_t bytes;
    int tile_bytes;  ///< 0 if the tensor is too sparse to be prefetched thus.
};

/// x or y, or w as K images of taps.
struct Images {
    const Element* data;
    long_index_t pixel_stride;
    int channels;
    int depth;
    int height;
    int width;

    CK_INLINE bool has_plane(int plane) const { return plane >= 0 && plane < depth; }

    /// The first pixel of a row. It wraps outside the image.
    CK_INLINE std::uint32_t row_start(std::uint32_t image, int plane, int row) const {
        return ((image * depth + plane) * height + row) * width;
    }
};

/// A chunk of any alignment lies within so many words.
inline constexpr int kChunkWords = 5;

/// x or w, as runs: the elements that one row of the filter covers, padded to whole chunks.
struct Runs {
    Images images;
    int taps;
    Divisor slots;               ///< Elements for each tap. Those after the channels are zeros.
    std::uint32_t channel_bits;  ///< A bit for each element from a tap on: is it a channel?
    Divisor chunks;              ///< Of one run.
    /// From any element before this one, `kChunkWords` lie inside the tensor. It is 0 unless runs
    /// are contiguous.
    std::uint32_t words_end;
};

/// y, as chunks of its pixels' channels.
struct Pixels {
    Images images;
    Access access;
    Divisor chunks;   ///< How many of each pixel a block takes.
    Divisor columns;  ///< Of the box in LDS.
    Divisor places;   ///< The chunks of one of its rows, in all its planes.
};

}  // namespace ck::gpu::stem
