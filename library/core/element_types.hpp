// What the core knows about element types beyond their names and sizes.
#pragma once

#include "ck/core/element_type.hpp"

namespace ck::core {

constexpr bool is_integer(ElementType type) {
    return type == ElementType::I8 || type == ElementType::I32;
}

/// Whether every value of `narrow` is also a value of `wide`.
constexpr bool holds(ElementType wide, ElementType narrow) {
    using enum ElementType;
    if (wide == narrow) return true;
    if (narrow == Other) return false;
    switch (wide) {
        case F64: return true;
        case F32: return facts_of(narrow).bytes <= 2;
        case F16:
        case BF16: return facts_of(narrow).bytes == 1;
        case I32: return narrow == I8;
        default: return false;
    }
}

}  // namespace ck::core
