// The portable kernels for reductions.
#pragma once

#include "core/reduction/problem.hpp"

namespace ck::gpu {

void add_held_kernels(core::ReductionKernels& kernels);
void add_short_row_kernel(core::ReductionKernels& kernels);
void add_column_kernels(core::ReductionKernels& kernels);

/// The second stage of core/reduction/stages.hpp, where each row has left `parts` states.
void launch_combining(const core::Reduction& problem, int parts, const core::Launch& launch);

}  // namespace ck::gpu
