// The platform under hipcc or clang. The source is compiled once for each target and for the host.
#pragma once

#if defined(__gfx1200__) || defined(__gfx1201__)
#include "gpu/chip/rdna4.hpp"
#define CK_TARGET_CHIP Rdna4
#elif defined(__GFX11__)
#include "gpu/chip/rdna3.hpp"
#define CK_TARGET_CHIP Rdna3
#else
#include "gpu/chip/cdna.hpp"
#define CK_TARGET_CHIP Cdna
#endif

#define CK_GRID_CONSTANT

namespace ck::gpu {

using TargetChip = CK_TARGET_CHIP;

/// HIP's second launch bound counts the waves on each SIMD.
constexpr int occupancy_bound(int waves, int resident_blocks) {
    return (waves * resident_blocks + TargetChip::kSimds - 1) / TargetChip::kSimds;
}

/// Not `__syncthreads`: that of HIP 5 calls a function which newer device libraries lack.
CK_DEVICE void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

CK_DEVICE float fast_exp2(float x) { return __builtin_exp2f(x); }
CK_DEVICE float fast_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }

inline hipError_t enqueue(const void* function, dim3 grid, dim3 threads, void** arguments,
                          hipStream_t stream) {
    return hipLaunchKernel(function, grid, threads, arguments, 0, stream);
}

}  // namespace ck::gpu
