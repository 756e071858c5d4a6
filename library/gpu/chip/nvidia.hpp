// sm_80 and up: two mma.sync m16n8k16 side by side, fed by ldmatrix.
#pragma once

#include "gpu/chip/chip.hpp"

namespace ck::gpu {

struct Nvidia {
    static constexpr int kLanes = 32;
    static constexpr int kSliceK = 16;
    static constexpr int kFragmentChunks = 1;
    static constexpr bool kMovesFirst = false;
    static CK_DEVICE void keep_order() {}
    using Sums = float[8];

    // Each eight lanes name an 8 x 8 quarter, in the order of the registers that mma.sync takes.
    static CK_DEVICE Place a_place(int lane) { return {lane % 16, lane / 16 * 8}; }
    static CK_DEVICE Place b_place(int lane) { return {lane / 16 * 8 + lane % 8, lane & 8}; }
    static CK_DEVICE Place sum_place(int lane, int index) {
        return {lane / 4 + index / 2 % 2 * 8, index / 4 * 8 + lane % 4 * 2 + index % 2};
    }

    template <class T>
    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        ptx::mma_m16n8k16<T>(a[0], b[0][0], b[0][1], &sums[0]);
        ptx::mma_m16n8k16<T>(a[0], b[0][2], b[0][3], &sums[4]);
    }

    /// Through registers, a panel crosses the L1 cache's data path three times instead of once.
    static constexpr bool kCopiesToLds = true;
    static CK_DEVICE void start_copy(Lds lds, int offset, const void* source) {
        ptx::cp_async_16(lds, offset, source);
    }
    template <int kPending>
    static CK_DEVICE void await_copies() {
        ptx::cp_async_commit_group();
        ptx::cp_async_wait_group<kPending>();
    }

    /// A reduction leaves its result in a register that the lanes share.
    static CK_DEVICE int uniform(int value) { return __reduce_max_sync(~0U, value); }

    static CK_DEVICE Chunk load_fragment(Lds lds, int offset) {
        return ptx::ldmatrix_x4(lds, offset);
    }
    static CK_DEVICE Chunk load_transposed_fragment(Lds lds, int offset) {
        return ptx::ldmatrix_x4_trans(lds, offset);
    }
};

}  // namespace ck::gpu
