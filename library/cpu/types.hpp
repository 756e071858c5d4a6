// Which matmuls each type of sum serves.
#pragma once

#include "core/matmul.hpp"
#include "cpu/routines.hpp"

namespace ck::cpu {

/// The factors that this build widens to f32.
inline constexpr core::ElementType kWidenedFactors[] = {
#ifdef CK_ENABLE_FP16
    core::ElementType::F16,
#endif
#ifdef CK_ENABLE_BF16
    core::ElementType::BF16,
#endif
#ifdef CK_ENABLE_FP32
    core::ElementType::F32,
#endif
#ifdef CK_ENABLE_INT8
    core::ElementType::I8,
#endif
#ifdef CK_ENABLE_FP8
    core::ElementType::F8Ocp,  core::ElementType::F8Fnuz,
#endif
#ifdef CK_ENABLE_BF8
    core::ElementType::BF8Ocp, core::ElementType::BF8Fnuz,
#endif
    core::ElementType::Other};

/// Packing widens each factor by itself, so sums in f32 serve mixed pairs too.
template <class Sum>
bool sums_serve(const core::MatmulTypes& types) {
    using enum core::ElementType;
    if constexpr (is_same_v<Sum, float>) {
        const auto widens = [](core::ElementType type) {
            return type != Other && std::ranges::count(kWidenedFactors, type) > 0;
        };
        return widens(types.a) && widens(types.b) && (types.a != I8 || types.b != I8) &&
               types.compute_a == Other && types.compute_b == Other && has_plain_outputs(types);
    } else {
        return has_factors(types, is_same_v<Sum, double> ? F64 : I8);
    }
}

}  // namespace ck::cpu
