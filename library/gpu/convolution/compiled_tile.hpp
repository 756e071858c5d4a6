// Where the host's code meets the kernels of `factors/`.
#pragma once

#include "gpu/chip/vendor.hpp"
#include "gpu/convolution/job.hpp"
#include "gpu/convolution/tile_table.hpp"

namespace ck::gpu {

struct CompiledConvolution {
    core::ElementType factor;
    ConvolutionTile tile;
    void (*launch_images)(const ImageJob& job, const core::Launch& launch);
    void (*launch_weights)(const WeightJob& job, const core::Launch& launch);
};

using CompiledConvolutions = std::vector<CompiledConvolution>;

void add_f16_convolutions(CompiledConvolutions& tiles);
void add_bf16_convolutions(CompiledConvolutions& tiles);
void add_f32_convolutions(CompiledConvolutions& tiles);
void add_i8_convolutions(CompiledConvolutions& tiles);

}  // namespace ck::gpu
