// The CPU's kernels for matmuls.
#pragma once

#include "core/matmul/problem.hpp"

namespace ck::cpu {

void add_matmul_kernels(core::MatmulKernels& kernels);
void add_grouped_kernels(core::GroupedKernels& kernels);

}  // namespace ck::cpu
