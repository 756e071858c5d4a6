#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_bf8_fnuz_tiles(CompiledTiles& tiles) { add_tiles<bf8_fnuz_t>(tiles); }
