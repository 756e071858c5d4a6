// The platform under nvcc.
#pragma once

#include "gpu/platform/ptx.hpp"
#include "runtime/cuda/error.hpp"

/// Lets a kernel index its arguments where they lie. Without it, each thread copies them.
#define CK_GRID_CONSTANT __grid_constant__

namespace ck::gpu {

/// The tiles' resident blocks are reckoned for AMD's register files, and would spill here.
template <class Kernel>
constexpr int occupancy_bound(int resident_blocks) {
    if constexpr (kSmVersion == 90 && requires { Kernel::kSm90Blocks; })
        return std::max(Kernel::kSm90Blocks, 1);
    return Pass<Kernel> ? resident_blocks : 1;
}

template <class T>
CK_DEVICE const T& first_argument(const T& parameter) {
    return parameter;
}

template <class T>
CK_DEVICE const T* as_constant(const T* table) {
    return table;
}

template <class T>
CK_DEVICE void pin(T& /*value*/) {}

/// Dynamic, since static shared memory ends at 48 KiB.
template <class Kernel>
CK_DEVICE Lds lds_of() {
    extern __shared__ __align__(128) std::byte bytes[];
    return {bytes};
}

CK_DEVICE void barrier() { __syncthreads(); }

template <class Value>
CK_DEVICE Value load_global(const void* source) {
    __builtin_assume(__isGlobal(source));  // A pointer from a table could lead anywhere.
    return *static_cast<const Value*>(source);
}

template <class Value>
CK_DEVICE void store_global(void* destination, Value value) {
    __builtin_assume(__isGlobal(destination));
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

CK_DEVICE float fast_rsqrt(float x) { return rsqrtf(x); }

CK_DEVICE float max_or_nan(float a, float b) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

CK_DEVICE float fast_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

template <class T, class Value>
inline constexpr bool kRoundsInHardware =
    is_same_v<Value, float> && !is_same_v<T, float> &&
    (!is_float8_v<T> || (kSmVersion >= 89 && (is_same_v<T, f8_ocp_t> || is_same_v<T, bf8_ocp_t>)));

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

CK_DEVICE void await_turn() {
#if __CUDA_ARCH__ >= 900
    ptx::wait_for_previous_kernel();
#endif
}

CK_DEVICE void admit_next() {
#if __CUDA_ARCH__ >= 900
    ptx::let_next_kernel_start();
#endif
}

template <class Kernel>
hipError_t enqueue(const void* function, dim3 grid, BlockShape shape, void** arguments,
                   const core::Launch& launch) {
    constexpr int kSm90LdsBytes = 228 << 10;
    const bool is_sm90 = launch.device.architecture.starts_with("sm_90");
    int lds_bytes = Kernel::kLdsBytes - shape.spare_lds_bytes;
    if (is_sm90 && shape.most_resident > 0)
        lds_bytes = std::max(lds_bytes, kSm90LdsBytes / (shape.most_resident + 1));
    if (lds_bytes > 48 << 10) {
        // At every launch: the setting belongs to a context, which a client may have reset. All
        // threads must ask for the same.
        runtime::check_cuda(
            cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 std::max(Kernel::kLdsBytes, is_sm90 ? kSm90LdsBytes / 2 : 0)),
            "asking for shared memory");
    }
    cudaLaunchAttribute attributes[2]{};
    unsigned count = 0;
    if (Pass<Kernel> ? !launch.device.architecture.starts_with("sm_8")
                     : TakesOwnTurn<Kernel> && is_sm90) {
        attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (shape.cluster_blocks > 1) {
        attributes[count].id = cudaLaunchAttributeClusterDimension;
        attributes[count++].val.clusterDim = {static_cast<unsigned>(shape.cluster_blocks), 1, 1};
    }
    const cudaLaunchConfig_t config{.gridDim = grid,
                                    .blockDim = dim3(shape.threads),
                                    .dynamicSmemBytes = static_cast<std::size_t>(lds_bytes),
                                    .stream = launch.stream,
                                    .attrs = attributes,
                                    .numAttrs = count};
    return runtime::to_hip(cudaLaunchKernelExC(&config, function, arguments));
}

CK_DEVICE ptx::SharedAddress shared_address(Lds lds, int offset) {
    return static_cast<int>(__cvta_generic_to_shared(lds.base)) + offset;
}

}  // namespace ck::gpu

#include "gpu/chip/nvidia.hpp"

namespace ck::gpu {

using TargetChip = Nvidia<kSmVersion>;

}  // namespace ck::gpu
