#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_bf8_ocp_tiles(CompiledTiles& tiles) { add_tiles<bf8_ocp_t>(tiles); }
