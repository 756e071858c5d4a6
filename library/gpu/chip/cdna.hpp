// gfx90a and gfx942: MFMA 16x16x16 on waves of 64 lanes.
#pragma once

#include "gpu/chip/amd.hpp"

namespace ck::gpu {

struct Cdna : Amd {
    static constexpr int kLanes = 64;
    static constexpr int kSimds = 4;
    /// One 16-byte read feeds two MFMAs. That permutes k, but alike for A and B.
    static constexpr int kSliceK = 32;
    static constexpr int kFragmentChunks = 1;
    using Sums = Vector<float, 4>;

    /// With two waves on a SIMD, a wave must hide its own reads. clang would put them last.
    static constexpr bool kMovesFirst = true;
    static CK_DEVICE void keep_order() { __builtin_amdgcn_sched_barrier(0); }

    static CK_DEVICE Place a_place(int lane) { return {lane % 16, lane / 16 * 8}; }
    static CK_DEVICE Place b_place(int lane) { return a_place(lane); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {lane / 16 * 4 + index, lane % 16};
    }

    template <class T>
    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        CK_UNROLL
        for (int word = 0; word < 4; word += 2) {
            const auto x = operand<T>(Vector<std::uint32_t, 2>{a[0][word], a[0][word + 1]});
            const auto y = operand<T>(Vector<std::uint32_t, 2>{b[0][word], b[0][word + 1]});
            if constexpr (is_same_v<T, half_t>) {
                sums = __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sums, 0, 0, 0);
            } else {
                sums = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(x, y, sums, 0, 0, 0);
            }
        }
    }
};

}  // namespace ck::gpu
