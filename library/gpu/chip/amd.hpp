// What AMD's chip layers share.
#pragma once

#include "gpu/chip/fma.hpp"

namespace ck::gpu {

template <int kWaveLanes, int kUnitSimds>
struct AmdWave {
    static constexpr int kLanes = kWaveLanes;
    static constexpr int kSimds = kUnitSimds;

    static CK_DEVICE int uniform(int value) { return __builtin_amdgcn_readfirstlane(value); }
};

using CdnaWave = AmdWave<64, 4>;
using RdnaWave = AmdWave<32, 2>;

/// Pieces of 16 bytes would take too many registers.
template <class T>
using RdnaFma = Fma<RdnaWave, T, 8>;

/// A matrix builtin's operand of 16-bit factors. It has bf16 as shorts.
template <class T, int kCount>
using Halves = Vector<std::conditional_t<is_same_v<T, half_t>, half_t, short>, kCount>;

/// One of the `Operand`s that lie side by side in a chunk.
template <class Operand>
CK_DEVICE Operand part_of(Chunk chunk, int index) {
    constexpr int kWords = sizeof(Operand) / 4;
    Vector<std::uint32_t, kWords> words{};
    CK_UNROLL
    for (int i = 0; i < kWords; ++i) words[i] = chunk[index * kWords + i];
    return __builtin_bit_cast(Operand, words);
}

}  // namespace ck::gpu
