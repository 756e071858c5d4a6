// What a tile of the portable convolution costs, and how far it should split k.
#pragma once

#include "core/convolution/implicit_matmul.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// The plan's variant is the number of splits of k.
Result<core::Plan> plan_convolution(const core::ImplicitMatmul& problem, const Tile& tile,
                                    const runtime::Device& device);

}  // namespace ck::gpu
