#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_f8_fnuz_tiles(CompiledTiles& tiles) { add_tiles<f8_fnuz_t>(tiles); }
