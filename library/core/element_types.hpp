// What the core knows about element types beyond their names and sizes.
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/library/utility/element_range.hpp"

namespace ck::core {

constexpr bool is_integer(ElementType type) {
    return type == ElementType::I8 || type == ElementType::I32;
}

/// Whether DTYPES asks for matmuls with such a factor.
constexpr bool is_built(ElementType factor) {
    switch (factor) {
#ifdef CK_ENABLE_FP16
        case ElementType::F16:
#endif
#ifdef CK_ENABLE_BF16
        case ElementType::BF16:
#endif
#ifdef CK_ENABLE_FP32
        case ElementType::F32:
#endif
#ifdef CK_ENABLE_FP64
        case ElementType::F64:
#endif
#ifdef CK_ENABLE_INT8
        case ElementType::I8:
#endif
#ifdef CK_ENABLE_FP8
        case ElementType::F8Ocp:
        case ElementType::F8Fnuz:
#endif
#ifdef CK_ENABLE_BF8
        case ElementType::BF8Ocp:
        case ElementType::BF8Fnuz:
#endif
            return true;
        default: return false;
    }
}

}  // namespace ck::core
