// Checking and simplifying a map, once for every back end.
#pragma once

#include <span>

#include "ck/core/map.hpp"
#include "core/kernel.hpp"
#include "core/tensor_use.hpp"

namespace ck::core {

using MapKernels = Kernels<Map>;

/// The same computation in the form that kernels expect, or what is wrong with it. Afterwards every
/// step has an effect, no stride is negative, and the axes are as `put_in_order` leaves them.
Result<Map> simplify(Map map);

/// Describes a valid map that has elements by as few axes as can, but at least two. Afterwards:
///  - y's elements lie closest along axis 0;
///  - if an input's lie closer along another axis, then the first such input's do along axis 1. An
///    axis along which it is repeated does not count;
///  - only axes 0 and 1 may have length 1, and then their strides are 1 and 0.
void put_in_order(Map& map);

inline std::span<const Map::Axis> axes_of(const Map& map) {
    return {map.axes, map.axes + map.rank};
}

/// Counts y and x too.
inline int tensor_count(const Map& map) { return Map::kD0 + operand_count(map.steps); }

inline int element_bytes(const Map& map, int tensor) {
    return facts_of(map.types.tensors[tensor]).bytes;
}

long_index_t elements_of(const Map& map);

/// What one pass reads and writes. An element that is repeated counts once.
double traffic_bytes(const Map& map);

/// Whether an input of an ordered map reads best along axis 1, though y is written along axis 0.
bool is_transposed(const Map& map, int tensor);
bool has_transposed_input(const Map& map);

/// Whether f32 holds every value of `type`. If not, f64 does.
CK_INLINE constexpr bool fits_f32(ElementType type) {
    return type != ElementType::F64 && type != ElementType::I32;
}

/// Whether the map computes in f64 and not in f32.
bool needs_f64(const Map& map);

/// Whether y is a copy of x's bits.
inline bool only_moves(const Map& map) {
    return map.steps.count == 0 && map.types.tensors[Map::kX] == map.types.tensors[Map::kY];
}

bool writes_nothing(const Map& map);

/// Visits the tensors of a valid `map`.
void for_each_tensor(Map& map, const TensorVisitor& visit);

/// One line for a log.
std::string describe(const Map& map);

/// How many elements lie from the first to the last.
template <class Number>
Number span_of(const Map& map, int tensor) {
    Number span = 1;
    for (const Map::Axis& axis : axes_of(map)) {
        span += static_cast<Number>(axis.length - 1) * static_cast<Number>(axis.strides[tensor]);
    }
    return span;
}

}  // namespace ck::core
