// Putting a copy in order, once for every back end.
#pragma once

#include "core/passes.hpp"

namespace ck::core {

/// The same copy with as few axes as can describe it, but at least two. Afterwards:
///  - the destination's elements lie closest along axis 0;
///  - the source's lie closest along axis 0 or 1, not counting axes that it is repeated along;
///  - only axes 0 and 1 may have length 1, and then their strides are 1 and 0;
///  - `through` is neither of the other types.
Copy simplify(const Copy& copy);

long_index_t elements_of(const Copy& copy);

/// Whether a simplified copy reads best along axis 1, though it writes best along axis 0.
bool transposes(const Copy& copy);

/// Whether a simplified copy does more than move bits.
inline bool converts(const Copy& copy) {
    return copy.from_type != copy.to_type || copy.through != ElementType::Other || copy.negated;
}

/// Whether f32 holds every value of `type`. If not, f64 does.
CK_INLINE constexpr bool fits_f32(ElementType type) {
    return type != ElementType::F64 && type != ElementType::I32;
}

}  // namespace ck::core
