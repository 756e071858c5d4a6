// The platform under nvcc, and the PTX instructions that the NVIDIA chip layer uses.
#pragma once

#include "runtime/cuda/error.hpp"

/// Lets a kernel index its arguments where they lie. Without it, each thread copies them.
#define CK_GRID_CONSTANT __grid_constant__

namespace ck::gpu {

/// CUDA's second launch bound counts blocks.
constexpr int occupancy_bound(int /*waves*/, int resident_blocks) { return resident_blocks; }

CK_DEVICE void barrier() { __syncthreads(); }

CK_DEVICE float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

CK_DEVICE float fast_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

inline hipError_t enqueue(const void* function, dim3 grid, dim3 threads, void** arguments,
                          hipStream_t stream) {
    return runtime::to_hip(cudaLaunchKernel(function, grid, threads, arguments, 0, stream));
}

namespace ptx {

CK_DEVICE Chunk ldmatrix_x4(Lds lds, int offset) {
    Chunk words;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(static_cast<int>(__cvta_generic_to_shared(lds.base)) + offset)
                 : "memory");
    return words;
}

/// Adds to `sums[0]` ... `sums[3]`.
template <class T>
CK_DEVICE void mma_m16n8k16(Chunk a, std::uint32_t b0, std::uint32_t b1, float* sums) {
#define CK_MMA(types)                                                          \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." types                         \
        ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])           \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
    if constexpr (is_same_v<T, half_t>) {
        CK_MMA("f16.f16");
    } else {
        CK_MMA("bf16.bf16");
    }
#undef CK_MMA
}

}  // namespace ptx
}  // namespace ck::gpu

#include "gpu/chip/nvidia.hpp"

namespace ck::gpu {

using TargetChip = Nvidia;

}  // namespace ck::gpu
