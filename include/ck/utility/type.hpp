#pragma once

#include "ck/ck.hpp"

namespace ck {

using std::is_same;
using std::is_same_v;

template <class T>
using remove_cvref_t = std::remove_cv_t<std::remove_reference_t<T>>;

/// The value whose bytes are those of `from`.
template <class To, class From>
CK_INLINE constexpr To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    return __builtin_bit_cast(To, from);
}

}  // namespace ck
