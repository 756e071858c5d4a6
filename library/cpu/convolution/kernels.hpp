// The CPU's kernels for convolutions.
#pragma once

#include "core/convolution/implicit_matmul.hpp"

namespace ck::cpu {

void add_convolution_kernels(core::ConvolutionKernels& kernels);

}  // namespace ck::cpu
