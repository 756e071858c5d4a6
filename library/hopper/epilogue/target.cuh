// The part of E, and of each D, that one warp finishes.
#pragma once

#include "hopper/convolution/walk.cuh"
#include "hopper/pipeline/schedule.cuh"

namespace ck::hopper {

struct Target {
    const gpu::Output& tensors;
    const Folds& folds;
    BatchPlace batch;
    Corner corner;  ///< Of the warp's first chunk. If chunks are scattered, only `from` can use it.
    Corner end;     ///< The first row and column that are beyond the tile or the matrix.
    /// A sliding tile's rows are scattered over E, and its corner is in row 0. The lanes hold the
    /// row of E, or -1, for each row of the warp's first two slabs, and then of the next two.
    int e_rows[2]{};
    const TapBoxes* tap_boxes = nullptr;  ///< Of a correlating tile.

    /// For a row of the warp's chunks. Called by the whole warp.
    template <Tile tile>
    CK_DEVICE int e_row(int slab, int row) const {
        const int held_row = tile.slabs() > 2 && slab >= 2 ? e_rows[1] : e_rows[0];
        return __shfl_sync(~0U, held_row, slab % 2 * kChunkRows + row);
    }

    CK_DEVICE int rows_left() const { return end.row - corner.row; }
    CK_DEVICE int columns_left() const { return end.column - corner.column; }

    /// The target that starts at one of this one's chunks.
    template <Tile tile>
    CK_DEVICE Target from(Corner place) const {
        const Corner moved{corner.row + place.row, corner.column + place.column};
        if constexpr (tile.correlates()) {
            const TapBox box = tap_box(*tap_boxes, moved.column / kStepElements);
            return {
                tensors,
                folds,
                {box.tap, batch.inner},
                {box.exists ? moved.row : tensors.m, box.channel + moved.column % kStepElements},
                end};
        }
        if constexpr (!tile.folds()) return {tensors, folds, batch, moved, end};
        const BatchPlace cell{folds.rows.quotient(moved.row), folds.columns.quotient(moved.column)};
        const bool exists = cell.outer < folds.outer_rows && cell.inner < folds.outer_columns;
        return {tensors,
                folds,
                cell,
                {exists ? moved.row - cell.outer * folds.rows.value() : tensors.m,
                 moved.column - cell.inner * folds.columns.value()},
                end};
    }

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
