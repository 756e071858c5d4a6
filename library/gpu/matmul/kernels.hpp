// The portable kernels: one source for AMD's MFMA and WMMA chips and for NVIDIA's mma.sync.
#pragma once

#include "core/matmul/problem.hpp"

namespace ck::gpu {

void add_matmul_kernels(core::MatmulKernels& kernels);
void add_grouped_kernels(core::GroupedKernels& kernels);

}  // namespace ck::gpu
