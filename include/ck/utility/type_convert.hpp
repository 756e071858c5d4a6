#pragma once

#include "ck/utility/data_type.hpp"

namespace ck {

/// A static_cast, except that bf16 and the 8-bit floats convert by value. They round to nearest
/// even, the 8-bit floats saturate, and a float becomes an integer by truncation.
template <class Y, class X>
CK_INLINE constexpr Y type_convert(X x) {
    if constexpr (is_same_v<X, Y>) {
        return x;
    } else if constexpr (is_same_v<X, bhalf_t>) {
        return type_convert<Y>(bit_cast<float>(std::uint32_t{x} << 16));
    } else if constexpr (is_float8_v<X>) {
        return type_convert<Y>(float_format::decode<typename X::Format>(x.data));
    } else if constexpr (is_same_v<X, half_t> && !is_same_v<Y, float>) {
        return type_convert<Y>(static_cast<float>(x));
    } else if constexpr (is_same_v<Y, bhalf_t> && is_same_v<X, float>) {
        // What `encode` gives, in a form that inner loops can afford and vectorise.
        const auto bits = bit_cast<std::uint32_t>(x);
        const std::uint32_t rounded = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
        return static_cast<bhalf_t>(x == x ? rounded : float_format::BF16::kNaN);
    } else if constexpr (is_same_v<Y, bhalf_t>) {
        return static_cast<bhalf_t>(
            float_format::encode<float_format::BF16>(static_cast<double>(x)));
    } else if constexpr (is_float8_v<Y>) {
        return Y{static_cast<std::uint8_t>(
            float_format::encode<typename Y::Format>(static_cast<double>(x)))};
    } else {
        return static_cast<Y>(x);
    }
}

/// How every op stores a result: as `type_convert`, but an integer is the nearest one (ties to
/// even) and saturates. NaN, which no integer can hold, gives 0.
template <class Y, class X>
CK_INLINE constexpr Y round_to(X x) {
    if constexpr (std::is_integral_v<Y> && !is_same_v<Y, bhalf_t> && !is_same_v<X, Y>) {
        const double nearest = rint(type_convert<double>(x));
        if (nearest >= static_cast<double>(NumericLimits<Y>::Max())) return NumericLimits<Y>::Max();
        if (nearest <= static_cast<double>(NumericLimits<Y>::Min())) return NumericLimits<Y>::Min();
        return nearest == nearest ? static_cast<Y>(nearest) : Y{0};
    } else {
        return type_convert<Y>(x);
    }
}

}  // namespace ck
