// The part of E, and of each D, that one warp finishes.
#pragma once

#include "hopper/schedule.cuh"

namespace ck::hopper {

struct Target {
    const gpu::Output& tensors;
    BatchPlace batch;
    Corner corner;  ///< Of the warp's first chunk.

    CK_DEVICE int rows_left() const { return tensors.m - corner.row; }
    CK_DEVICE int columns_left() const { return tensors.n - corner.column; }

    CK_DEVICE core::BatchIndex batch_index() const {
        return {static_cast<unsigned>(batch.outer), static_cast<unsigned>(batch.inner)};
    }

    /// Where the row that lies `row` below the corner begins.
    template <class Element, class Matrix>
    CK_DEVICE Element* at(const Matrix& matrix, int row) const {
        const std::uint64_t stride = static_cast<unsigned>(matrix.row_stride);
        return static_cast<Element*>(matrix.data) + matrix.offset(batch_index()) +
               stride * static_cast<unsigned>(corner.row + row);
    }
};

}  // namespace ck::hopper
