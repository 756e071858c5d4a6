// The f32 scales of rows and of columns, which come first in the epilogue of quantised factors.
#pragma once

#include "hopper/epilogue/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

template <Tile tile>
class Scales {
  public:
    CK_DEVICE Scales(const EpilogueParams& params, const Target& target, SharedAddress buffer)
        : params_(params), target_(target), columns_(buffer), rows_(buffer + tile.n * kBytes) {}

    CK_DEVICE void start_loads() const {
        if (params_.has_column_scales) {
            const core::InputMatrix& matrix = target_.tensors.ds[kColumnScalesPlace];
            const float* scales = target_.at<const float>(matrix, 0);
            CK_UNROLL
            for (int first = 0; first < tile.n; first += 32) {
                const int column = first + lane_index();
                if (column >= target_.columns_left()) break;
                if (tile.is_movable() && target_.corner.column + column < 0) continue;
                start_copy(columns_ + column * kBytes,
                           scales + matrix.offset(0, target_.corner.column + column));
            }
        }
        const int slab = lane_index() / kChunkRows;
        const int row = slab * kWgmmaM + lane_index() % kChunkRows;
        if (params_.has_row_scales && slab < tile.slabs() && row < target_.rows_left()) {
            start_copy(rows_ + lane_index() * kBytes,
                       target_.at<const float>(target_.tensors.ds[kRowScalesPlace], row));
        }
    }

    /// The copies must have landed.
    template <class Sum, int kSums>
    CK_DEVICE void apply(const Sum (&sums)[kSums], float (&scaled)[kSums]) const {
        constexpr int kSlabSums = tile.n / 2;
        CK_UNROLL
        for (int i = 0; i < kSums; ++i) scaled[i] = static_cast<float>(sums[i]);
        if (params_.has_column_scales) {
            const SharedAddress own = columns_ + lane_index() % 4 * 2 * kBytes;
            CK_UNROLL
            for (int i = 0; i < kSums; i += 2) {
                const float2 pair = shared_at<float2>(own + i % kSlabSums / 4 * 8 * kBytes);
                scaled[i] *= pair.x;
                scaled[i + 1] *= pair.y;
            }
        }
        if (params_.has_row_scales) {
            const SharedAddress own = rows_ + lane_index() / 4 * kBytes;
            CK_UNROLL
            for (int i = 0; i < kSums; ++i) {
                scaled[i] *=
                    shared_at<float>(own + (i / kSlabSums * kChunkRows + i / 2 % 2 * 8) * kBytes);
            }
        }
    }

  private:
    static constexpr int kBytes = sizeof(float);

    const EpilogueParams& params_;
    const Target& target_;
    SharedAddress columns_;
    SharedAddress rows_;
};

}  // namespace ck::hopper
