#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_f16_tiles(CompiledTiles& tiles) { add_tiles<half_t>(tiles); }
