// What AMD's chip layers share.
#pragma once

#include "gpu/chip/chip.hpp"

namespace ck::gpu {

struct Amd {
    static constexpr bool kCopiesToLds = false;

    static CK_DEVICE int uniform(int value) { return __builtin_amdgcn_readfirstlane(value); }

    static CK_DEVICE Chunk load_fragment(Lds lds, int offset) { return lds.load<Chunk>(offset); }

    /// The same bits as a matrix builtin's operand, which has bf16 as shorts.
    template <class T, class Words>
    static CK_DEVICE auto operand(const Words& words) {
        using Element = std::conditional_t<is_same_v<T, half_t>, half_t, short>;
        return __builtin_bit_cast(Vector<Element, sizeof(Words) / sizeof(T)>, words);
    }
};

}  // namespace ck::gpu
