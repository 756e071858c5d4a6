#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_bf16_tiles(CompiledTiles& tiles) { add_tiles<bhalf_t>(tiles); }
