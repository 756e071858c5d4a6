// Serves the types that a kernel does not take, by converting copies in the workspace.
#pragma once

#include "core/recipe/recipe.hpp"

namespace ck::core {

/// Whether these types mean something, and the build has their factors.
bool can_be_served(const MatmulTypes& types);

/// The narrowest type of this build that holds both factors as they are to be multiplied, and is
/// not an 8-bit float. With an f64 factor it is f64, so that the sums are. `Other` if there is
/// none.
ElementType common_factor(const MatmulTypes& types);

/// What a kernel sees after the copies: common factors and plain outputs.
MatmulTypes converted(MatmulTypes types);

/// Adds the copies that a simplified `problem` needs to `passes`, and returns the product between
/// them.
Matmul converted(const Matmul& problem, Passes& passes);

Recipes<Matmul> recipes_for(const Matmul& problem, std::byte* workspace);

}  // namespace ck::core
