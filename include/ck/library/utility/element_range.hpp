// Which conversions between element types are exact. The adapters and the library both ask.
#pragma once

#include "ck/core/element_type.hpp"

namespace ck::core {

/// Whether every value of `narrow` is also a value of `wide`.
constexpr bool holds(ElementType wide, ElementType narrow) {
    if (wide == narrow) return true;
    if (narrow == ElementType::Other) return false;
    switch (wide) {
        case ElementType::F64: return true;
        case ElementType::F32: return facts_of(narrow).bytes <= 2;
        case ElementType::F16:
        case ElementType::BF16: return facts_of(narrow).bytes == 1;
        case ElementType::I32: return narrow == ElementType::I8;
        default: return false;
    }
}

}  // namespace ck::core
