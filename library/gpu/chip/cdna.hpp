// gfx90a and gfx942: MFMA with 16 x 16 sums, on waves of 64 lanes.
#pragma once

#include "gpu/chip/amd.hpp"

namespace ck::gpu {

/// One 16-byte read feeds several MFMAs, each of which takes an `Operand` of it.
template <class T, class Operand>
struct Mfma : PlainMultiplier<CdnaWave> {
    static constexpr int kSliceK = 4 * kChunkLength<T>;
    using Sums = Vector<SumOf<T>, 4>;

    /// With two waves on a SIMD, a wave must hide its own reads. clang would put them last.
    static constexpr bool kMovesFirst = true;
    static CK_DEVICE void keep_order() { __builtin_amdgcn_sched_barrier(0); }

    static CK_DEVICE Place a_place(int lane, int /*piece*/) {
        return {lane % 16, lane / 16 * kChunkLength<T>};
    }
    static CK_DEVICE Place b_place(int lane, int piece) { return a_place(lane, piece); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {is_same_v<T, double> ? 4 * index + lane / 16 : lane / 16 * 4 + index, lane % 16};
    }

    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        CK_UNROLL
        for (int i = 0; i < kChunkLength<Operand>; ++i) {
            sums = instruction(part_of<Operand>(a[0], i), part_of<Operand>(b[0], i), sums);
        }
    }

  private:
    static CK_DEVICE Sums instruction(Operand x, Operand y, Sums sums) {
        if constexpr (is_same_v<T, half_t>) {
            return __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<T, bhalf_t>) {
            return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<T, float>) {
            return __builtin_amdgcn_mfma_f32_16x16x4f32(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<T, double>) {
            return __builtin_amdgcn_mfma_f64_16x16x4f64(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<T, f8_fnuz_t>) {
            return __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<T, bf8_fnuz_t>) {
            return __builtin_amdgcn_mfma_f32_16x16x32_bf8_bf8(x, y, sums, 0, 0, 0);
        } else if constexpr (is_same_v<Operand, long>) {
            return __builtin_amdgcn_mfma_i32_16x16x32_i8(x, y, sums, 0, 0, 0);
        } else {
            return __builtin_amdgcn_mfma_i32_16x16x16i8(x, y, sums, 0, 0, 0);
        }
    }
};

/// gfx90a.
struct Cdna2 : CdnaWave {
    template <class T>
    using Operand = std::conditional_t<sizeof(T) == 2, Halves<T, 4>,
                                       std::conditional_t<sizeof(T) == 1, int, T>>;
    template <class T>
    using Multiplier = std::conditional_t<is_float8_v<T>, void, Mfma<T, Operand<T>>>;
};

/// gfx942, whose instructions for 8-bit factors are twice as deep.
struct Cdna3 : CdnaWave {
    template <class T>
    using Multiplier = std::conditional_t<kIsAnyOf<T, std::int8_t, f8_fnuz_t, bf8_fnuz_t>,
                                          Mfma<T, long>, Cdna2::Multiplier<T>>;
};

}  // namespace ck::gpu
