// Matrices as TMA sees them: rows of contiguous 16-bit elements.
#pragma once

#include <cuda.h>

#include "core/matmul.hpp"

namespace ck::hopper {

/// A matrix with its size.
struct View {
    core::InputMatrix matrix;
    long_index_t rows;
    long_index_t columns;

    constexpr View transposed() const { return {matrix.transposed(), columns, rows}; }
    constexpr bool has_contiguous_rows() const {
        return core::has_contiguous_rows(matrix, columns);
    }
};

/// Whether the rows are contiguous, apart from each other, and each start on a multiple of 16
/// bytes.
bool tma_can_address(const View& view);

/// For moving boxes of `view` to and from swizzled rows in shared memory, of 64 or 128 bytes.
CUtensorMap make_tensor_map(const View& view, int box_rows, int box_row_bytes);

}  // namespace ck::hopper
