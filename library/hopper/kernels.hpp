#pragma once

#include "core/matmul.hpp"

namespace ck::hopper {

void add_matmul_kernels(core::MatmulKernels& kernels);
void add_grouped_kernels(core::GroupedKernels& kernels);
void add_normalizing_kernels(core::NormalizingKernels& kernels);

}  // namespace ck::hopper
