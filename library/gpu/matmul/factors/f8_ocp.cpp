#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_f8_ocp_tiles(CompiledTiles& tiles) { add_tiles<f8_ocp_t>(tiles); }
