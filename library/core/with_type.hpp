// From an element type that is a run-time value to code for that type.
#pragma once

#include "ck/core/element_type.hpp"

namespace ck::core {

/// Calls `use(std::type_identity<T>())`, unless `type` is `Other`.
template <class Use>
CK_INLINE void with_type(ElementType type, Use&& use) {
    using std::type_identity;
    switch (type) {
        case ElementType::F16: return use(type_identity<half_t>());
        case ElementType::BF16: return use(type_identity<bhalf_t>());
        case ElementType::F32: return use(type_identity<float>());
        case ElementType::F64: return use(type_identity<double>());
        case ElementType::I8: return use(type_identity<std::int8_t>());
        case ElementType::I32: return use(type_identity<std::int32_t>());
        case ElementType::F8Ocp: return use(type_identity<f8_ocp_t>());
        case ElementType::BF8Ocp: return use(type_identity<bf8_ocp_t>());
        case ElementType::F8Fnuz: return use(type_identity<f8_fnuz_t>());
        case ElementType::BF8Fnuz: return use(type_identity<bf8_fnuz_t>());
        case ElementType::Other: return;
    }
}

}  // namespace ck::core
