// Groups of registers, and the keywords of device code.
#pragma once

#include "ck/utility/type.hpp"

// CK_DEVICE is CK_INLINE for the device alone, and CK_NO_UNROLL the opposite of CK_UNROLL.
#ifdef CK_BACKEND_EMULATOR
#define CK_DEVICE inline
#define CK_NO_UNROLL
#else
#define CK_DEVICE __device__ inline __attribute__((always_inline))
#define CK_NO_UNROLL _Pragma("unroll 1")
#endif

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

}  // namespace ck::gpu
