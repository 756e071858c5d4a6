// What AMD's chip layers share.
#pragma once

#include "gpu/chip/chip.hpp"

namespace ck::gpu {

struct Amd {
    static CK_DEVICE int uniform(int value) { return __builtin_amdgcn_readfirstlane(value); }

    static CK_DEVICE Chunk load_fragment(Lds lds, int offset) { return lds.load<Chunk>(offset); }

    // Global memory takes 16 bytes at any address, so each of these is one instruction.
    static CK_DEVICE Chunk load_wide(const std::uint16_t* source) {
        Chunk chunk;
        __builtin_memcpy(&chunk, source, kChunkBytes);
        return chunk;
    }
    static CK_DEVICE void store_wide(std::uint16_t* destination, Chunk chunk) {
        __builtin_memcpy(destination, &chunk, kChunkBytes);
    }

    /// The same bits as a matrix builtin's operand, which has bf16 as shorts.
    template <class T, class Words>
    static CK_DEVICE auto operand(const Words& words) {
        using Element = std::conditional_t<is_same_v<T, half_t>, half_t, short>;
        return __builtin_bit_cast(Vector<Element, sizeof(Words) / sizeof(T)>, words);
    }
};

}  // namespace ck::gpu
