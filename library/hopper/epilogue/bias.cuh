// The D that has one value for each column, or for each row. A warp loads it once for a tile.
#pragma once

#include "hopper/epilogue/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// Every member is called by the whole warp.
template <Tile tile>
class Bias {
  public:
    CK_DEVICE Bias(const EpilogueParams& params, const Target& target, SharedAddress buffer)
        : params_(params), target_(target), buffer_(buffer) {}

    CK_DEVICE void start_loads() const {
        if (tile.correlates() || params_.bias_index < 0) return;
        if (is_of_rows(params_.line.taken)) [[unlikely]] {
            return load_of_rows();
        }
        tile.folds() ? load_folded() : load_of_columns();
    }

    /// At this lane's places in the chunk that starts in a slab at `column`.
    template <int kPairs>
    CK_DEVICE void read(std::uint32_t taken, int slab, int column,
                        std::uint32_t (&pairs)[kPairs]) const {
        is_of_rows(taken) ? read_of_rows(slab, pairs) : read_of_columns(column, pairs);
    }

  private:
    static CK_DEVICE bool is_of_rows(std::uint32_t taken) {
        return tile.duty == Duty::Batched && (taken & kBiasOfRows) != 0;
    }

    /// Each row's value fills a pair.
    CK_DEVICE void load_of_rows() const {
        CK_UNROLL
        for (int first = 0; first < tile.slabs() * kChunkRows; first += 32) {
            const int own = first + lane_index();
            const int row = own / kChunkRows * kWgmmaM + own % kChunkRows;
            if (own >= tile.slabs() * kChunkRows || row >= target_.rows_left()) return;
            shared_at<std::uint32_t>(buffer_ + own * 4) =
                *target_.at<const Bits>(target_.tensors.ds[kBiasPlace], row) * 0x10001U;
        }
    }

    template <int kPairs>
    CK_DEVICE void read_of_rows(int slab, std::uint32_t (&pairs)[kPairs]) const {
        const SharedAddress upper = buffer_ + (slab * kChunkRows + lane_index() / 4) * 4;
        CK_UNROLL
        for (int i = 0; i < kPairs; ++i) pairs[i] = shared_at<std::uint32_t>(upper + i % 2 * 32);
    }

    CK_DEVICE void load_folded() const {
        const int own = lane_index() * kVectorElements;
        const Target part = target_.from<tile>({-target_.corner.row, own});
        start_copy_if(own < tile.n && part.rows_left() > 0 && part.columns_left() > 0,
                      buffer_ + own * kElementBytes,
                      part.at<const Bits>(part.tensors.ds[kBiasPlace], 0) + part.corner.column);
    }

    CK_DEVICE void load_of_columns() const {
        const core::InputMatrix& matrix = target_.tensors.ds[kBiasPlace];
        const Bits* bias = target_.at<const Bits>(matrix, 0);
        const int first = target_.corner.column;
        const int columns = min(target_.columns_left(), tile.n);
        const bool has_vectors = params_.ds[kBiasPlace].access != Access::Strided && first >= 0 &&
                                 is_aligned(bias + first, sizeof(uint4));
        const int in_vectors = has_vectors ? columns & -kVectorElements : 0;
        const int own = lane_index() * kVectorElements;
        start_copy_if(own < in_vectors, buffer_ + own * kElementBytes, bias + first + own);
        if (in_vectors == columns) [[likely]] {
            return;
        }

        Bits values[tile.n / 32];
        const auto for_each_single = [&](auto visit) {
            CK_UNROLL
            for (int i = 0; i < tile.n / 32; ++i) {
                visit(values[i], in_vectors + 32 * i + lane_index());
            }
        };
        for_each_single([&](Bits& value, int column) {
            value = load_element_if(column < columns && first + column >= 0,
                                    bias + matrix.offset(0, first + column));
        });
        for_each_single([&](Bits value, int column) {
            if (column < columns) shared_at<Bits>(buffer_ + column * kElementBytes) = value;
        });
    }

    /// A lane's two rows have the same bias.
    template <int kPairs>
    CK_DEVICE void read_of_columns(int first_column, std::uint32_t (&pairs)[kPairs]) const {
        CK_UNROLL
        for (int i = 0; i < kPairs; i += 8) {
            std::uint32_t once[4];
            load_matrices(once,
                          buffer_ + (first_column + 4 * i + (lane_index() & 24)) * kElementBytes);
            CK_UNROLL
            for (int j = 0; j < 8; ++j) pairs[i + j] = once[j / 2];
        }
    }

    const EpilogueParams& params_;
    const Target& target_;
    SharedAddress buffer_;
};

}  // namespace ck::hopper
