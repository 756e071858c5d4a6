#pragma once

#include "core/matmul.hpp"

namespace ck::hopper {

void add_matmul_kernels(core::MatmulKernels& kernels);

}  // namespace ck::hopper
