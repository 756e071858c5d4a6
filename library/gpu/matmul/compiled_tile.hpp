// Where the host's code meets the kernels of `factors/`.
#pragma once

#include "gpu/matmul/job.hpp"

namespace ck::gpu {

struct CompiledTile {
    core::ElementType factor;
    Tile tile;
    void (*launch)(const MatmulArguments& arguments, long_index_t blocks,
                   const core::Launch& launch);
};

using CompiledTiles = std::vector<CompiledTile>;

void add_f16_tiles(CompiledTiles& tiles);
void add_bf16_tiles(CompiledTiles& tiles);
void add_f32_tiles(CompiledTiles& tiles);
void add_f64_tiles(CompiledTiles& tiles);
void add_i8_tiles(CompiledTiles& tiles);
void add_f8_ocp_tiles(CompiledTiles& tiles);
void add_bf8_ocp_tiles(CompiledTiles& tiles);
void add_f8_fnuz_tiles(CompiledTiles& tiles);
void add_bf8_fnuz_tiles(CompiledTiles& tiles);

}  // namespace ck::gpu
