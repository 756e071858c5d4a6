// Which arrangement of a streaming kernel should be fastest, and how fast.
#pragma once

#include "hopper/streaming/layout.hpp"

namespace ck::hopper::streaming {

/// For the kernel that takes `thin_rows`. The plan's variant is its arrangement's.
Result<core::Plan> plan_matmul(const core::Matmul& problem, int thin_rows,
                               const runtime::Device& device);

}  // namespace ck::hopper::streaming
