// From a client's convolution, in any layout and types, to the one that a kernel sees.
#pragma once

#include "core/convolution/implicit_matmul.hpp"
#include "core/recipe/recipe.hpp"

namespace ck::core {

inline constexpr int kFactorVectorBytes = 16;
/// What the kernels for narrow groups move at once.
inline constexpr int kVectorChannels = 8;

/// What a recipe gives its kernel beyond the promises of `ImplicitMatmul`.
enum class Form : std::uint8_t {
    Plain,
    Aligned,
    AdjacentGroups,
    GroupVectors,  ///< Adjacent too, and together they fill the aligned vectors of each pixel.
};

/// How many groups must be added so that their channels fill whole vectors.
int groups_lacking(const Geometry& geometry);

struct Lowered {
    /// With empty sums, only the Ds, E and their sizes are of use.
    ImplicitMatmul product;
    Fault fault;
};

/// Adds the copies that `form` needs to `passes`.
Lowered lower(const Convolution& problem, Form form, Passes& passes);

}  // namespace ck::core
