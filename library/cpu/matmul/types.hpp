// Which matmuls each type of sum serves.
#pragma once

#include "core/element_types.hpp"
#include "core/matmul/problem.hpp"
#include "cpu/matmul/routines.hpp"

namespace ck::cpu {

/// Packing widens each factor by itself, so sums in f32 serve mixed pairs too.
template <class Sum>
bool sums_serve(const core::MatmulTypes& types) {
    using enum core::ElementType;
    if constexpr (is_same_v<Sum, float>) {
        const auto widens = [](core::ElementType type) {
            return is_built(type) && holds(F32, type);
        };
        return widens(types.a) && widens(types.b) && (types.a != I8 || types.b != I8) &&
               types.compute_a == Other && types.compute_b == Other && has_plain_outputs(types);
    } else {
        return has_factors(types, is_same_v<Sum, double> ? F64 : I8);
    }
}

}  // namespace ck::cpu
