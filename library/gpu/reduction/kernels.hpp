// The portable kernels for reductions.
#pragma once

#include "core/reduction/problem.hpp"

namespace ck::gpu {

void add_held_kernels(core::ReductionKernels& kernels);

}  // namespace ck::gpu
