// gfx1100: WMMA 16x16x16 on waves of 32 lanes. Each half of the wave holds both operands whole.
#pragma once

#include "gpu/chip/amd.hpp"

namespace ck::gpu {

template <class T>
struct Rdna3Wmma : PlainMultiplier<RdnaWave> {
    static constexpr int kSliceK = 16;
    static constexpr int kAPieces = kSliceK / kChunkLength<T>;
    static constexpr int kBPieces = kAPieces;
    using Sums = Vector<SumOf<T>, 8>;

    static CK_DEVICE Place a_place(int lane, int piece) {
        return {lane % 16, piece * kChunkLength<T>};
    }
    static CK_DEVICE Place b_place(int lane, int piece) { return a_place(lane, piece); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {2 * index + lane / 16, lane % 16};
    }

    static CK_DEVICE void multiply_add(const Chunk (&a)[kAPieces], const Chunk (&b)[kBPieces],
                                       Sums& sums) {
        const auto x = operand(a);
        const auto y = operand(b);
        if constexpr (is_same_v<T, half_t>) {
            sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sums);
        } else if constexpr (is_same_v<T, bhalf_t>) {
            sums = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(x, y, sums);
        } else {
            // Both are signed, and the sums wrap.
            sums = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, x, true, y, sums, false);
        }
        pin(sums);  // Else clang moves WMMAs past the next reads, whose registers then spill.
    }

  private:
    static CK_DEVICE auto operand(const Chunk (&pieces)[kAPieces]) {
        if constexpr (sizeof(T) == 1) {
            return part_of<Vector<int, 4>>(pieces[0], 0);
        } else {
            const auto words =
                __builtin_shufflevector(pieces[0], pieces[1], 0, 1, 2, 3, 4, 5, 6, 7);
            return __builtin_bit_cast(Halves<T, 16>, words);
        }
    }
};

struct Rdna3 : RdnaWave {
    template <class T>
    using Multiplier = std::conditional_t<kIsAnyOf<T, float, double>, RdnaFma<T>,
                                          std::conditional_t<is_float8_v<T>, void, Rdna3Wmma<T>>>;
};

}  // namespace ck::gpu
