// The way out for rows of E that are not aligned, but follow on from each other within one tile.
// A warp lays its rows of a slab out as memory has them, so only the two ends of all those rows
// need single elements.
#pragma once

#include "gpu/passes/elements.hpp"
#include "hopper/epilogue/target.cuh"

namespace ck::hopper {

/// Every member is called by the whole warp.
class PackedRows {
  public:
    CK_DEVICE PackedRows(const Target& target, SharedAddress buffer)
        : target_(target), buffer_(buffer), lead_(gpu::lead_of(first_of(0))) {}

    template <int kPairs>
    CK_DEVICE void lay_out(int first_column, const std::uint32_t (&pairs)[kPairs]) const {
        const int n = target_.tensors.n;
        const int own = lane_index() % 4 * 2;
        const SharedAddress upper = at(lead_ + lane_index() / 4 * n + own);
        const SharedAddress rows[] = {upper, upper + 8 * n * kElementBytes};
        CK_UNROLL
        for (int i = 0; i < 2 * kPairs; ++i) {
            const int along = first_column + i / 4 * 8 + i % 2;
            store_shared_element_if(along < n - own, rows[i / 2 % 2] + along * kElementBytes,
                                    static_cast<Bits>(pairs[i / 2] >> i % 2 * 16));
        }
    }

    /// Once every chunk of a slab is laid out.
    CK_DEVICE void write(int first_row) const {
        const int rows = min(target_.rows_left() - first_row, kChunkRows);
        if (rows <= 0) return;
        Bits* const aligned = first_of(first_row) - lead_;
        const int end = lead_ + rows * target_.tensors.n;
        const int last = end & -kVectorElements;
        const int lane = lane_index();
        __syncwarp();
        CK_NO_UNROLL
        for (int first = (lane + 1) * kVectorElements; first < last; first += kAtOnce * kPass) {
            uint4 vectors[kAtOnce];
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) {
                vectors[i] = load_shared_vector(at(min(first + i * kPass, last - kVectorElements)));
            }
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) {
                store_vector_if(first + i * kPass < last, aligned + first + i * kPass, vectors[i]);
            }
        }
        const int single = lane % kVectorElements + (lane < kVectorElements ? 0 : last);
        if (lane < 2 * kVectorElements && single >= lead_ && single < end) {
            aligned[single] = load_shared_element(at(single));
        }
        __syncwarp();
    }

  private:
    /// The elements that the warp moves with one instruction.
    static constexpr int kPass = 32 * kVectorElements;
    static constexpr int kAtOnce = 4;

    CK_DEVICE Bits* first_of(int row) const { return target_.at<Bits>(target_.tensors.e, row); }
    CK_DEVICE SharedAddress at(int element) const { return buffer_ + element * kElementBytes; }

    const Target& target_;
    SharedAddress buffer_;
    /// The elements of its vector that come before a slab's first. Every slab has as many.
    int lead_;
};

}  // namespace ck::hopper
