// What a tile of the portable matmul costs, and how far it should split k.
#pragma once

#include "core/matmul/problem.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// The plan's variant is the number of splits of k.
Result<core::Plan> plan_matmul(const core::Matmul& problem, const Tile& tile,
                               const runtime::Device& device);

/// Groups do not split k. The workspace holds a `Job` for each.
Result<core::Plan> plan_matmul(const core::GroupedMatmul& problem, const Tile& tile,
                               const runtime::Device& device);

}  // namespace ck::gpu
