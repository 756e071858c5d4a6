// gfx1201: WMMA 16x16x16 on waves of 32 lanes. Each half of the wave holds half of k.
#pragma once

#include "gpu/chip/amd.hpp"

namespace ck::gpu {

/// One 16-byte read feeds one WMMA of 16-bit factors, or two of 8-bit factors.
template <class T>
struct Rdna4Wmma : PlainMultiplier<RdnaWave> {
    static constexpr int kSliceK = 2 * kChunkLength<T>;
    using Sums = Vector<SumOf<T>, 8>;

    static CK_DEVICE Place a_place(int lane, int /*piece*/) {
        return {lane % 16, lane / 16 * kChunkLength<T>};
    }
    static CK_DEVICE Place b_place(int lane, int piece) { return a_place(lane, piece); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {lane / 16 * 8 + index, lane % 16};
    }

    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        CK_UNROLL
        for (int i = 0; i < kChunkLength<Operand>; ++i) {
            sums = instruction(part_of<Operand>(a[0], i), part_of<Operand>(b[0], i), sums);
        }
        pin(sums);  // Else clang moves WMMAs past the next reads, whose registers then spill.
    }

  private:
    using Operand = std::conditional_t<sizeof(T) == 2, Halves<T, 8>, Vector<int, 2>>;

    static CK_DEVICE Sums instruction(Operand x, Operand y, Sums sums) {
        if constexpr (is_same_v<T, half_t>) {
            return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, y, sums);
        } else if constexpr (is_same_v<T, bhalf_t>) {
            return __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(x, y, sums);
        } else if constexpr (is_same_v<T, f8_ocp_t>) {
            return __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(x, y, sums);
        } else if constexpr (is_same_v<T, bf8_ocp_t>) {
            return __builtin_amdgcn_wmma_f32_16x16x16_bf8_bf8_w32_gfx12(x, y, sums);
        } else {
            // Both are signed, and the sums wrap.
            return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, x, true, y, sums, false);
        }
    }
};

struct Rdna4 : RdnaWave {
    template <class T>
    using Multiplier = std::conditional_t<
        kIsAnyOf<T, float, double>, RdnaFma<T>,
        std::conditional_t<kIsAnyOf<T, f8_fnuz_t, bf8_fnuz_t>, void, Rdna4Wmma<T>>>;
};

}  // namespace ck::gpu
