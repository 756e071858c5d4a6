// The tiles of the portable matmul, for each size of factor.
#pragma once

#include "gpu/product/tile.hpp"

namespace ck::gpu {

enum class Vendor : std::uint8_t { Any, Amd, Nvidia };

struct TileRow {
    Vendor vendor;
    Tile tile;

    /// The emulator has them all.
    constexpr bool is_built() const {
#if defined(CK_BACKEND_HIP)
        return vendor != Vendor::Nvidia;
#elif defined(CK_BACKEND_CUDA)
        return vendor != Vendor::Amd;
#else
        return true;
#endif
    }
};

// On AMD the resident blocks share 64 KiB of LDS. NVIDIA's large tiles take the 96 KiB that every
// chip from sm_80 on can give a block.
// clang-format off
inline constexpr TileRow kTileTable[] = {
    //                bytes  m    n    k  threads resident stages sm90_blocks
    {Vendor::Nvidia, {  1,  128, 128,  64,  256,     1,      4}},
    {Vendor::Amd,    {  1,  256, 128,  64,  512,     1,      2}},
    {Vendor::Any,    {  1,   64,  64, 128,  256,     2,      2}},
    {Vendor::Any,    {  1,   32,  64, 256,  256,     1,      2}},
    {Vendor::Any,    {  1,   32,  32,  64,   64,     8,      2}},

    {Vendor::Nvidia, {  2,  256, 128,  32,  256,     1,      4}},
    {Vendor::Amd,    {  2,  256, 128,  32,  512,     1,      2}},
    {Vendor::Any,    {  2,  128, 128,  32,  256,     2,      2}},
    {Vendor::Any,    {  2,   64,  64,  64,  256,     2,      2}},
    {Vendor::Any,    {  2,   32,  64, 128,  256,     1,      2}},
    {Vendor::Any,    {  2,   32,  32,  32,   64,     8,      2,      12}},

    {Vendor::Nvidia, {  4,  128, 128,  32,  256,     1,      3}},
    {Vendor::Nvidia, {  4,   64,  64,  32,  128,     2,      3,       3}},
    {Vendor::Nvidia, {  4,   32,  64,  32,  128,     3,      4,       4}},
    {Vendor::Nvidia, {  4,   32,  32,  32,  128,     3,      4,       6}},
    {Vendor::Nvidia, {  4,   16,  32,  32,   64,     3,      4,       9}},
    {Vendor::Amd,    {  4,  128, 128,  32,  512,     1,      2}},
    {Vendor::Amd,    {  4,   64,  64,  32,  256,     2,      2}},
    {Vendor::Amd,    {  4,   32,  64,  64,  256,     1,      2}},
    {Vendor::Amd,    {  4,   32,  32,  16,   64,     8,      2}},

    {Vendor::Nvidia, {  8,  128, 128,  16,  256,     1,      3}},
    {Vendor::Nvidia, {  8,   64,  64,  16,  128,     2,      4,       3}},
    {Vendor::Nvidia, {  8,   32,  64,  16,  128,     3,      4,       4}},
    {Vendor::Nvidia, {  8,   32,  32,  16,  128,     3,      5,       5}},
    {Vendor::Nvidia, {  8,   16,  32,  16,   64,     3,      4,       9}},
    {Vendor::Amd,    {  8,  128,  64,  16,  256,     1,      2}},
    {Vendor::Amd,    {  8,   64,  64,  16,  256,     2,      2}},
    {Vendor::Amd,    {  8,   32,  64,  32,  256,     1,      2}},
    {Vendor::Amd,    {  8,   32,  32,   8,   64,     8,      2}},
};
// clang-format on

}  // namespace ck::gpu
