#include "gpu/matmul/matmul_kernel.hpp"

void ck::gpu::add_i8_tiles(CompiledTiles& tiles) { add_tiles<std::int8_t>(tiles); }
