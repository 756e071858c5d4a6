// Adds up a warp's part of some rows of E, and their squares, as its chunks leave.
#pragma once

#include "hopper/epilogue/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// n must be a multiple of 8.
template <Tile tile>
class RowSums {
  public:
    /// `values` are a chunk's, as they are stored. A slab's chunks must come in order.
    template <int kValues>
    CK_DEVICE void add(const RowSumsParams& params, const Target& target, Corner chunk,
                       float (&values)[kValues]) {
        if (const int columns = target.columns_left() - chunk.column; columns < tile.chunk_columns)
            [[unlikely]] {
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) {
                if (i / 4 * 8 >= columns) move_register(values[i], 0);
            }
        }
        if (chunk.column == 0) *this = {};
        CK_UNROLL
        for (int i = 0; i < kValues; ++i) {
            totals_[i / 2 % 2] += values[i];
            totals_[2 + i / 2 % 2] += values[i] * values[i];
        }
        if (chunk.column + tile.chunk_columns == tile.n) write(params, target, chunk.row);
    }

  private:
    /// Each of the four lanes that share two rows ends up with one of the four totals.
    CK_DEVICE void write(const RowSumsParams& params, const Target& target, int first_row) const {
        const auto trade = [](int lanes, float low, float high) {
            const bool keeps_high = (lane_index() & lanes) != 0;
            return (keeps_high ? high : low) + __shfl_xor_sync(~0U, keeps_high ? low : high, lanes);
        };
        const float total =
            trade(2, trade(1, totals_[0], totals_[1]), trade(1, totals_[2], totals_[3]));
        const int row = first_row + lane_index() / 4 + lane_index() % 2 * 8;
        if (row >= target.rows_left()) return;
        const bool of_squares = (lane_index() & 2) != 0;
        const long_index_t index =
            params.places.offset(target.batch_index()) +
            params.places.offset(target.corner.row + row, target.corner.column / tile.n);
        (of_squares ? params.outputs[1] : params.outputs[0])[index] =
            total / (of_squares ? params.divisors[1] : params.divisors[0]);
    }

    float totals_[4]{};  ///< The sums of the lane's two rows, then those of their squares.
};

}  // namespace ck::hopper
