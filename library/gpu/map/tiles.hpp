// Transposes through LDS, for planes whose sides or strides are no whole, aligned runs. A block
// reads its tile of x element by element along axis 1, and lays it out in LDS as it will lie in y,
// down to the alignment. So it writes y in whole chunks, whatever the rows' length.
#pragma once

#include <optional>

#include "core/map/sweep.hpp"
#include "gpu/map/outer_axes.hpp"

namespace ck::gpu {

inline constexpr int kTileThreads = 256;
/// That a thread reads, at most.
inline constexpr int kTileLoads = 32;

/// At the start of LDS, a word for each thread takes what it has not read. That spares branches.
inline constexpr int kSpareTileBytes = 4 * kTileThreads;
/// After the tile: its first and last chunks may be cut.
inline constexpr int kTileSlackBytes = 2 * kChunkBytes;

/// Each of a tile's rows may be padded by two chunks.
constexpr int tile_lds_bytes(int element_bytes) {
    return kSpareTileBytes + kTileThreads * (kTileLoads * element_bytes + 2 * kChunkBytes) +
           kTileSlackBytes;
}

/// Rows run along axis 0. Sizes and strides are in elements.
struct TileJob {
    const void* x;
    void* y;
    core::ElementType type;
    int row_length;
    int rows;
    std::uint32_t x_column_stride;
    std::uint32_t x_row_stride;
    std::uint32_t y_row_stride;
    OuterAxes outer;
    OuterAxes::Strides x_strides;
    OuterAxes::Strides y_strides;

    int tile_length;
    int tile_rows;
    /// A tile writes the chunks that start in it, and for those reads this many more columns.
    int overlap;
    /// Whether a tile is one stretch of y, whose chunks run on from row to row.
    bool is_joined;
    int pitch;
    Divisor chunks_in_row;

    /// The threads stand in a grid of so many rows and columns, and move on by its size along the
    /// rows, or if these are short, across them.
    Divisor grid_rows;
    int grid_columns;
    bool moves_across;
    Divisor move;

    Divisor tiles_along;
    Divisor tiles_across;
    int blocks;
    int early_blocks;
    core::Epilogue steps;

    int lds_bytes() const {
        return kSpareTileBytes + tile_rows * pitch * core::facts_of(type).bytes + kTileSlackBytes;
    }
};

/// Nothing, unless this kernel takes the sweep and should be faster than patches.
std::optional<TileJob> tile_job(const core::Sweep& sweep, const runtime::Device& device);

void launch_tiles(const TileJob& job, const core::Launch& launch);

}  // namespace ck::gpu
