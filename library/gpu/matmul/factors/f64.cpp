#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_f64_tiles(CompiledTiles& tiles) { add_tiles<double>(tiles); }
