// Where a chip has no matrix instruction for a type: each of 32 lanes sums 2 x 4 products itself.
#pragma once

#include "gpu/chip/chip.hpp"

namespace ck::gpu {

template <class Wave, class T, int kPieceBytes>
struct Fma : PlainMultiplier<Wave, Vector<T, kPieceBytes / sizeof(T)>> {
    static_assert(Wave::kLanes == 32);
    static constexpr int kSliceK = kPieceBytes / sizeof(T);
    static constexpr int kAPieces = 2;
    static constexpr int kBPieces = 4;
    using Piece = Vector<T, kSliceK>;
    using Sums = T[kAPieces * kBPieces];

    static CK_DEVICE Place a_place(int lane, int piece) { return {lane / 4 + 8 * piece, 0}; }
    static CK_DEVICE Place b_place(int lane, int piece) { return {lane % 4 + 4 * piece, 0}; }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {a_place(lane, index / kBPieces).row, b_place(lane, index % kBPieces).row};
    }

    static CK_DEVICE void multiply_add(const Piece (&a)[kAPieces], const Piece (&b)[kBPieces],
                                       Sums& sums) {
        CK_UNROLL
        for (int k = 0; k < kSliceK; ++k) {
            CK_UNROLL
            for (int index = 0; index < kAPieces * kBPieces; ++index) {
                sums[index] += a[index / kBPieces][k] * b[index % kBPieces][k];
            }
        }
        CK_UNROLL
        for (T& sum : sums) pin(sum);
    }
};

}  // namespace ck::gpu
