#pragma once

#include "core/convolution/implicit_matmul.hpp"

namespace ck::hopper {

void add_matmul_kernels(core::MatmulKernels& kernels);
void add_streaming_kernels(core::MatmulKernels& kernels);
void add_grouped_kernels(core::GroupedKernels& kernels);
void add_normalizing_kernels(core::NormalizingKernels& kernels);
void add_reducing_kernels(core::Kernels<core::ReducingMatmul>& kernels);
void add_complex_kernels(core::Kernels<core::ComplexMatmul>& kernels);
void add_contraction_kernels(core::Kernels<core::Contraction>& kernels);
void add_convolution_kernels(core::ConvolutionKernels& kernels);

}  // namespace ck::hopper
