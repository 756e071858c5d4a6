#pragma once

#include "core/matmul.hpp"

namespace ck::cpu {

void add_matmul_kernels(core::MatmulKernels& kernels);

}  // namespace ck::cpu
