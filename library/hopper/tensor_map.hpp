// Factors as TMA sees them: batches of rows of contiguous elements.
#pragma once

#include <cuda.h>

#include <span>

#include "core/matmul/problem.hpp"

namespace ck::hopper {

inline constexpr long_index_t kTmaStrideLimit = long_index_t{1} << 40;

/// A batch of matrices with its sizes. A dimension along which the matrix repeats has length 1.
struct View {
    core::InputMatrix matrix;
    long_index_t rows;
    long_index_t columns;
    core::BatchIndex batch;
    core::ElementType type;

    constexpr View transposed() const { return {matrix.transposed(), columns, rows, batch, type}; }
    constexpr int element_bytes() const { return facts_of(type).bytes; }
    constexpr bool has_contiguous_rows() const {
        return core::has_contiguous_rows(matrix, columns);
    }
};

/// Whether the rows are contiguous, apart from each other, and each start on a multiple of 16
/// bytes.
bool tma_can_address(const View& view);

/// For moving boxes of `view` to swizzled rows in shared memory, of 32, 64 or 128 bytes.
CUtensorMap make_tensor_map(const View& view, int box_rows, int box_columns);

/// A spatial axis of images, along which the im2col mode walks from `first` to `overhang` beyond
/// the last position.
struct WalkedAxis {
    int length;
    int first;
    int overhang;
    int step;
};

/// The same for boxes of pixels. The rows of `view` count through `axes`, from the first, and then
/// through the images. If it has an inner batch, that takes the images' place, and they must be
/// among the axes.
CUtensorMap make_im2col_map(const View& view, std::span<const WalkedAxis> axes, int box_rows,
                            int box_columns);

}  // namespace ck::hopper
