// What the kernels that take one run of y at a time have in common.
#pragma once

#include "core/map/map.hpp"
#include "gpu/passes/elements.hpp"

namespace ck::gpu {

/// Whether x and the Ds are f16, bf16 or f32.
inline bool has_hot_inputs(const core::Map::Types& types) {
    return std::all_of(
        types.tensors + core::Map::kX, std::end(types.tensors),
        [](core::ElementType type) { return type == core::ElementType::Other || is_hot(type); });
}

/// `load_next(values)` gives each D in turn.
template <int kCount, class LoadNext>
CK_DEVICE void apply_map_steps(const core::Epilogue& steps, float (&values)[kCount],
                               const LoadNext& load_next) {
    CK_NO_UNROLL
    for (int index = 0; index < steps.count; ++index) {
        core::apply_any_step<FastMath>(steps.steps[index], values, load_next);
    }
}

}  // namespace ck::gpu
