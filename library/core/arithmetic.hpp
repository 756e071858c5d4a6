#pragma once

#include "ck/ck.hpp"

namespace ck {

template <class A, class B>
CK_INLINE constexpr auto ceil_div(A value, B divisor) {
    return (value + divisor - 1) / divisor;
}

template <class A, class B>
CK_INLINE constexpr auto round_up(A value, B multiple) {
    return ceil_div(value, multiple) * multiple;
}

CK_INLINE bool is_aligned(const void* pointer, std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

}  // namespace ck
