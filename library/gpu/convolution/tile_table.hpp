// The tiles of the portable convolution, for each size of factor.
#pragma once

#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// One instance. Its sizes are the same on every chip, but not its threads and stages.
struct ConvolutionTile {
    int element_bytes;
    int m;
    int n;
    int k;
    struct Crew {
        int threads;
        int resident_blocks;
        int stages;
    } amd, nvidia;

    /// A weight gradient's E is wide where that of the other directions is tall.
    constexpr Tile on(bool is_amd, bool is_wide) const {
        const Crew& crew = is_amd ? amd : nvidia;
        return {.element_bytes = element_bytes,
                .m = is_wide ? n : m,
                .n = is_wide ? m : n,
                .k = k,
                .threads = crew.threads,
                .resident_blocks = crew.resident_blocks,
                .stages = crew.stages,
                .sm90_blocks = is_amd ? 0 : crew.resident_blocks};
    }
};

// clang-format off
inline constexpr ConvolutionTile kConvolutionTiles[] = {
    // bytes m    n    k    AMD          NVIDIA
    {  1,   128, 128,  64, {256, 2, 2}, {256, 1, 4}},
    {  1,   128,  64,  64, {256, 2, 2}, {128, 2, 4}},
    {  1,    64,  32, 128, {256, 2, 2}, {128, 3, 3}},

    {  2,   128, 128,  32, {256, 2, 2}, {128, 2, 4}},
    {  2,   128,  64,  32, {256, 2, 2}, {128, 3, 4}},
    {  2,    64,  32,  64, {256, 2, 2}, {128, 4, 3}},

    {  4,   128, 128,  16, {256, 2, 2}, {256, 1, 4}},
    {  4,    64,  64,  16, {256, 2, 2}, {128, 3, 4}},
    {  4,    64,  32,  32, {256, 2, 2}, {128, 3, 3}},
};
// clang-format on

}  // namespace ck::gpu
