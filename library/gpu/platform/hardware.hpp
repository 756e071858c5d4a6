// The platform of real GPUs: the part that HIP and CUDA spell alike.
#pragma once

#include "ck/host_utility/hip_check_error.hpp"
#include "core/kernel.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

struct Lds {
    std::byte* base;

    template <class Value>
    CK_DEVICE Value load(int offset) const {
        return *reinterpret_cast<const Value*>(base + offset);
    }
    template <class Value>
    CK_DEVICE void store(int offset, Value value) const {
        *reinterpret_cast<Value*>(base + offset) = value;
    }
};

CK_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }

template <class Kernel>
concept Pass = Kernel::kIsPass;
template <class Kernel>
concept TakesOwnTurn = Kernel::kTakesOwnTurn;

}  // namespace ck::gpu

#ifdef __CUDACC__
#include "gpu/platform/cuda.hpp"
#else
#include "gpu/platform/hip.hpp"
#endif

namespace ck::gpu {

/// `kResidentBlocks` is a parameter so that the code-object check can read it from the symbol.
template <class Kernel, int kResidentBlocks>
__global__ void __launch_bounds__(Kernel::kThreads, occupancy_bound<Kernel>(kResidentBlocks))
    entry(CK_GRID_CONSTANT const Kernel kernel, long_index_t first_block) {
    if constexpr (requires { kernel.warm_up(first_block); }) {
        first_argument(kernel).warm_up(first_block + blockIdx.x);
    }
    if constexpr (Pass<Kernel> && !TakesOwnTurn<Kernel>) {
        await_turn();
        admit_next();
    }
    first_argument(kernel).template run<TargetChip>(first_block + blockIdx.x, lds_of<Kernel>());
}

template <class Kernel>
void launch_kernel(Kernel kernel, long_index_t blocks, const core::Launch& launch,
                   BlockShape shape = {Kernel::kThreads}) {
    // HIP counts a grid's threads in 32 bits.
    constexpr long_index_t kMaxGrid = 1 << 21;
    const auto* function = reinterpret_cast<const void*>(&entry<Kernel, Kernel::kResidentBlocks>);
    for (long_index_t first_block = 0; first_block < blocks; first_block += kMaxGrid) {
        const dim3 grid(std::min(blocks - first_block, kMaxGrid));
        void* arguments[] = {&kernel, &first_block};
        hip_check_error(enqueue<Kernel>(function, grid, shape, arguments, launch),
                        "launching a kernel");
    }
}

}  // namespace ck::gpu
