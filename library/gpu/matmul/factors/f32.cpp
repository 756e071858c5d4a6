#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_f32_tiles(CompiledTiles& tiles) { add_tiles<float>(tiles); }
