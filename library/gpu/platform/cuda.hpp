// The platform under nvcc, and the PTX instructions that the NVIDIA chip layer uses.
#pragma once

#include "ck/utility/data_type.hpp"
#include "runtime/cuda/error.hpp"

/// Lets a kernel index its arguments where they lie. Without it, each thread copies them.
#define CK_GRID_CONSTANT __grid_constant__

namespace ck::gpu {

template <class Kernel>
concept Pass = Kernel::kIsPass;

/// The tiles' resident blocks are reckoned for AMD's register files, and would spill here.
template <class Kernel>
constexpr int occupancy_bound(int resident_blocks) {
    return Pass<Kernel> ? resident_blocks : 1;
}

template <class T>
CK_DEVICE const T& first_argument(const T& parameter) {
    return parameter;
}

/// Dynamic, since static shared memory ends at 48 KiB.
template <class Kernel>
CK_DEVICE Lds lds_of() {
    extern __shared__ __align__(128) std::byte bytes[];
    return {bytes};
}

CK_DEVICE void barrier() { __syncthreads(); }

template <class Value>
CK_DEVICE Value load_global(const void* source) {
    return *static_cast<const Value*>(source);
}

template <class Value>
CK_DEVICE void store_global(void* destination, Value value) {
    *static_cast<Value*>(destination) = value;
}

CK_DEVICE std::uint32_t swap_lanes(std::uint32_t word, int distance) {
    return __shfl_xor_sync(~0U, word, distance);
}

CK_DEVICE void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

CK_DEVICE float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

CK_DEVICE float fast_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 890
inline constexpr bool kHasFloat8 = false;
#else
inline constexpr bool kHasFloat8 = true;
#endif

template <class T, class Value>
inline constexpr bool kRoundsInHardware =
    is_same_v<Value, float> && !is_same_v<T, float> &&
    (!is_float8_v<T> || (kHasFloat8 && (is_same_v<T, f8_ocp_t> || is_same_v<T, bf8_ocp_t>)));

template <class T>
CK_DEVICE std::uint32_t rounded_word(const float* values) {
    std::uint32_t word;
    if constexpr (is_same_v<T, half_t>) {
        asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(values[0]), "f"(values[1]));
    } else if constexpr (is_same_v<T, bhalf_t>) {
        asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(values[0]), "f"(values[1]));
    } else if constexpr (is_same_v<T, std::int32_t>) {
        word = __float2int_rn(values[0]);
    } else {
        word = 0;
        CK_UNROLL
        for (int i = 2; i >= 0; i -= 2) {
            const float low = values[i];
            const float high = values[i + 1];
            if constexpr (is_same_v<T, std::int8_t>) {
                asm("cvt.pack.sat.s8.s32.b32 %0, %2, %1, %0;"
                    : "+r"(word)
                    : "r"(__float2int_rn(low)), "r"(__float2int_rn(high)));
            } else {
                std::uint16_t pair;
                if constexpr (is_same_v<T, f8_ocp_t>) {
                    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;"
                        : "=h"(pair)
                        : "f"(low), "f"(high));
                } else {
                    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %2, %1;"
                        : "=h"(pair)
                        : "f"(low), "f"(high));
                    // That saturates infinity too, whose code is the next.
                    pair += (isinf(low) ? 1 : 0) + (isinf(high) ? 0x100 : 0);
                }
                word = word << 16 | pair;
            }
        }
    }
    return word;
}

inline constexpr int kMaxArgumentBytes = 32 << 10;

/// Waits until the previous kernel in the stream has ended, and lets the next one's blocks arrive.
template <class Kernel>
CK_DEVICE void take_turn() {
#if __CUDA_ARCH__ >= 900
    if constexpr (Pass<Kernel>) {
        asm volatile("griddepcontrol.wait;\n griddepcontrol.launch_dependents;" ::: "memory");
    }
#endif
}

template <class Kernel>
hipError_t enqueue(const void* function, dim3 grid, BlockShape shape, void** arguments,
                   const core::Launch& launch) {
    if constexpr (Kernel::kLdsBytes > 48 << 10) {
        // At every launch: the setting belongs to a context, which a client may have reset.
        runtime::check_cuda(
            cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 Kernel::kLdsBytes),
            "asking for shared memory");
    }
    cudaLaunchAttribute attributes[2]{};
    unsigned count = 0;
    if (Pass<Kernel> && !launch.device.architecture.starts_with("sm_8")) {
        attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (shape.cluster_blocks > 1) {
        attributes[count].id = cudaLaunchAttributeClusterDimension;
        attributes[count++].val.clusterDim = {static_cast<unsigned>(shape.cluster_blocks), 1, 1};
    }
    const cudaLaunchConfig_t config{.gridDim = grid,
                                    .blockDim = dim3(shape.threads),
                                    .dynamicSmemBytes = Kernel::kLdsBytes,
                                    .stream = launch.stream,
                                    .attrs = attributes,
                                    .numAttrs = count};
    return runtime::to_hip(cudaLaunchKernelExC(&config, function, arguments));
}

namespace ptx {

CK_DEVICE int shared_address(Lds lds, int offset) {
    return static_cast<int>(__cvta_generic_to_shared(lds.base)) + offset;
}

CK_DEVICE void cp_async_16(Lds lds, int offset, const void* source) {
    asm volatile(
        "cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(shared_address(lds, offset)),
        "l"(source)
        : "memory");
}

CK_DEVICE void cp_async_commit_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <int kPending>
CK_DEVICE void cp_async_wait_group() {
    asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

#define CK_LDMATRIX(name, shape)                                                          \
    CK_DEVICE Chunk name(Lds lds, int offset) {                                           \
        Chunk words;                                                                      \
        asm volatile("ldmatrix.sync.aligned." shape ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])     \
                     : "r"(shared_address(lds, offset))                                   \
                     : "memory");                                                         \
        return words;                                                                     \
    }
CK_LDMATRIX(ldmatrix_x4, "m8n8.x4")
CK_LDMATRIX(ldmatrix_x4_trans, "m8n8.x4.trans")
#undef CK_LDMATRIX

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
