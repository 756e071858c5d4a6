// The platform under hipcc or clang. The source is compiled once for each target and for the host.
#pragma once

#include "core/arithmetic.hpp"

namespace ck::gpu {

/// Has `value` computed before any later access to memory.
template <class T>
CK_DEVICE void pin(T& value) {
    asm volatile("" : "+v"(value));
}

}  // namespace ck::gpu

#if defined(__GFX12__)
#include "gpu/chip/rdna4.hpp"
#define CK_TARGET_CHIP Rdna4
#elif defined(__GFX11__)
#include "gpu/chip/rdna3.hpp"
#define CK_TARGET_CHIP Rdna3
#elif defined(__gfx90a__)
#include "gpu/chip/cdna.hpp"
#define CK_TARGET_CHIP Cdna2
#else
#include "gpu/chip/cdna.hpp"
#define CK_TARGET_CHIP Cdna3
#endif

#define CK_GRID_CONSTANT

namespace ck::gpu {

using TargetChip = CK_TARGET_CHIP;

/// HIP's second launch bound counts the waves on each SIMD.
template <class Kernel>
constexpr int occupancy_bound(int resident_blocks) {
    return ceil_div(Kernel::kThreads * resident_blocks, TargetChip::kLanes * TargetChip::kSimds);
}

/// A kernel's first argument where it lies. Through the parameter itself, clang may copy all of it
/// to scratch for each thread.
template <class T>
CK_DEVICE const T& first_argument(const T& /*parameter*/) {
    return *(const T*)__builtin_amdgcn_kernarg_segment_ptr();  // Only this cast leaves its space.
}

/// Promises that no thread writes the table. The scalar unit can then read it, as it does
/// arguments.
template <class T>
CK_DEVICE const T* as_constant(const T* table) {
    auto* constant = (const __attribute__((address_space(4))) T*)table;
    asm("" : "+s"(constant));  // Else clang drops the two casts.
    return (const T*)constant;
}

/// Static, so that the compiler checks its size and the code object records it.
template <class Kernel>
CK_DEVICE Lds lds_of() {
    if constexpr (Kernel::kLdsBytes > 0) {
        __shared__ __attribute__((aligned(128))) std::byte bytes[Kernel::kLdsBytes];
        return {bytes};
    }
    return {nullptr};
}

/// Not `__syncthreads`, which may also wait for the global loads that are meant to stay in flight.
CK_DEVICE void barrier() {
#ifdef __GFX12__
    asm volatile("s_wait_dscnt 0\n s_barrier_signal -1\n s_barrier_wait -1" ::: "memory");
#else
    asm volatile("s_waitcnt lgkmcnt(0)\n s_barrier" ::: "memory");
#endif
}

/// Global memory takes 16 bytes at any address in one instruction, which clang uses only if it
/// knows that the memory is global. Only a C-style cast can say so.
template <class Value>
CK_DEVICE Value load_global(const void* source) {
    using Loose [[gnu::aligned(1)]] = Value;
    return *(const __attribute__((address_space(1))) Loose*)source;
}

template <class Value>
CK_DEVICE void store_global(void* destination, Value value) {
    using Loose [[gnu::aligned(1)]] = Value;
    *(__attribute__((address_space(1))) Loose*)destination = value;
}

/// The instruction takes a lane's index in bytes, and ignores the bits above the wave's size.
CK_DEVICE std::uint32_t swap_lanes(std::uint32_t word, int distance) {
    return __builtin_amdgcn_ds_bpermute((thread_index() ^ distance) * 4, static_cast<int>(word));
}

CK_DEVICE void prefetch(const void* /*address*/) {}

CK_DEVICE float fast_exp2(float x) { return __builtin_exp2f(x); }
CK_DEVICE float fast_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }
CK_DEVICE float fast_rsqrt(float x) { return rsqrtf(x); }
CK_DEVICE float max_or_nan(float a, float b) { return a > b || a != a ? a : b; }

template <class T, class Value>
inline constexpr bool kRoundsInHardware = false;
template <class T>
CK_DEVICE std::uint32_t rounded_word(const float* values) = delete;

inline constexpr int kMaxArgumentBytes = 4 << 10;

/// A stream's kernels never overlap.
CK_DEVICE void await_turn() {}
CK_DEVICE void admit_next() {}

template <class Kernel>
hipError_t enqueue(const void* function, dim3 grid, BlockShape shape, void** arguments,
                   const core::Launch& launch) {
    return hipLaunchKernel(function, grid, shape.threads, arguments, 0, launch.stream);
}

}  // namespace ck::gpu
