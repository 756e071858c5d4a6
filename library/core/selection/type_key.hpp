// What tells one list of instances from the others for the same problem.
#pragma once

#include <compare>

#include "ck/core/tuning.hpp"
#include "runtime/result.hpp"

namespace ck::core {

struct TypeKey {
    /// A convolution's direction, or a reduction's kind.
    int kind = 0;
    std::array<ElementType, Reduction::kTensorCount + 1> types{};

    auto operator<=>(const TypeKey&) const = default;
};

TypeKey key_of(MatmulTypes types);
TypeKey key_of(const Convolution::Types& types);
TypeKey key_of(const Reduction::Types& types);
TypeKey key_of(const Map::Types& types);
TypeKey key_of(const Window::Types& types);

/// For an argument that an op of another list made. Kernels would misread its bits.
Refusal mismatch(const TypeKey& of_argument, const TypeKey& of_instance);

}  // namespace ck::core
