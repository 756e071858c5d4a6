// From a client's convolution, through any copies, to the problem that a kernel takes.
#pragma once

#include "core/convolution/problem.hpp"
#include "core/recipe/recipe.hpp"

namespace ck::core {

/// The first recipe copies only what it must. The others take its taps as channels, align A and B
/// to 16 bytes, or put the groups side by side, for the kernels that need it.
Recipes<ImplicitMatmul> recipes_for(const Convolution& problem, std::byte* workspace);

/// For a convolution that is a plain matmul: each position meets only itself, or the sums are
/// empty.
Recipes<Matmul> pointwise_recipes_for(const Convolution& problem, std::byte* workspace);

}  // namespace ck::core
