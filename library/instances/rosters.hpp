#pragma once

#include "core/matmul/problem.hpp"
#include "core/selection/roster.hpp"

namespace ck::core {

/// This build's matmul kernels, with the conversions that let them take `types`.
Roster<Matmul> matmul_roster(const MatmulTypes& types);

}  // namespace ck::core
