// gfx1201: WMMA 16x16x16 on waves of 32 lanes. Each half of the wave holds half of k.
#pragma once

#include "gpu/chip/amd.hpp"

namespace ck::gpu {

struct Rdna4 : Amd {
    static constexpr int kLanes = 32;
    static constexpr int kSimds = 2;
    static constexpr int kSliceK = 16;
    static constexpr int kFragmentChunks = 1;
    static constexpr bool kMovesFirst = false;
    using Sums = Vector<float, 8>;

    /// The instruction deals k to the halves in fours. Eights permute k, but alike for A and B.
    static CK_DEVICE Place a_place(int lane) { return {lane % 16, lane / 16 * 8}; }
    static CK_DEVICE Place b_place(int lane) { return a_place(lane); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {lane / 16 * 8 + index, lane % 16};
    }

    template <class T>
    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        const auto x = operand<T>(a[0]);
        const auto y = operand<T>(b[0]);
        if constexpr (is_same_v<T, half_t>) {
            sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, y, sums);
        } else {
            sums = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(x, y, sums);
        }
        pin(sums);  // Else clang moves WMMAs past the next reads, whose registers then spill.
    }
};

}  // namespace ck::gpu
