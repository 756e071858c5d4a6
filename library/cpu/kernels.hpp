#pragma once

#include "core/matmul.hpp"

namespace ck::cpu {

void add_matmul_kernels(core::MatmulKernels& kernels);
void add_grouped_kernels(core::GroupedKernels& kernels);

}  // namespace ck::cpu
