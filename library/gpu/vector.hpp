// Groups of registers.
#pragma once

#include "ck/utility/type.hpp"
#include "core/device_code.hpp"

namespace ck::gpu {

#ifdef __CUDACC__
template <class T, int kCount>
struct alignas(kCount * sizeof(T)) Vector {
    T elements[kCount];

    CK_DEVICE T& operator[](int index) { return elements[index]; }
    CK_DEVICE T operator[](int index) const { return elements[index]; }
};
#else
template <class T, int kCount>
struct VectorOf {
    using Type [[gnu::vector_size(kCount * sizeof(T))]] = T;
};
template <class T, int kCount>
using Vector = typename VectorOf<T, kCount>::Type;
#endif

/// What one lane moves with one instruction, at most.
using Chunk = Vector<std::uint32_t, 4>;
inline constexpr int kChunkBytes = sizeof(Chunk);
template <class T>
inline constexpr int kChunkLength = kChunkBytes / sizeof(T);

/// For a kernel whose `kThreads` is only a limit.
struct BlockShape {
    int threads;
    /// More than 1 only where gpu/platform/cluster.hpp allows.
    int cluster_blocks = 1;
    /// Of the kernel's `kLdsBytes`, how many no thread touches, at the end. NVIDIA's chips can give
    /// them to other blocks.
    int spare_lds_bytes = 0;
    /// If not 0, no compute unit of sm_90 takes more of the blocks. Those that arrive while the
    /// previous kernel ends would otherwise crowd onto the first units to fall idle.
    int most_resident = 0;
};

/// One half of `a`, and above it the same half of `b`: one instruction, if spelled thus.
CK_DEVICE std::uint32_t pair_halves(std::uint32_t a, std::uint32_t b, int half) {
#ifdef __CUDACC__
    return __byte_perm(a, b, half == 0 ? 0x5410 : 0x7632);
#else
    const auto a_halves = bit_cast<Vector<std::uint16_t, 2>>(a);
    const auto b_halves = bit_cast<Vector<std::uint16_t, 2>>(b);
    return bit_cast<std::uint32_t>(Vector<std::uint16_t, 2>{a_halves[half], b_halves[half]});
#endif
}

}  // namespace ck::gpu
