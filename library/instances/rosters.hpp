#pragma once

#include "core/matmul/problem.hpp"
#include "core/selection/roster.hpp"

namespace ck::core {

/// This build's matmul kernels, with the conversions that let them take `types`.
Roster<Matmul> matmul_roster(const MatmulTypes& types);

/// What tells the catalogue's list for `types` from the others.
std::vector<ElementType> key_of(const MatmulTypes& types);

}  // namespace ck::core
