// Which types a functor takes, and in which it computes.
#pragma once

#include "ck/utility/type_convert.hpp"

namespace ck::tensor_operation::element_wise {

template <class T, class... Candidates>
inline constexpr bool kIsOneOf = (is_same_v<T, Candidates> || ...);

template <class T>
inline constexpr bool kIsSignedInteger = kIsOneOf<T, signed char, short, int, long, long long>;

/// Not `bool` or a character, and not `unsigned short`, which is `bhalf_t`.
template <class T>
inline constexpr bool kIsInteger =
    kIsSignedInteger<T> || kIsOneOf<T, unsigned char, unsigned, unsigned long, unsigned long long>;

template <class T>
inline constexpr bool kIsReal = kIsOneOf<T, half_t, bhalf_t, float, double> || is_float8_v<T>;

template <class... Ts>
inline constexpr bool kAreNumbers = ((kIsInteger<Ts> || kIsReal<Ts>) && ...);

/// What a call with these arguments computes in, where it does not compute in integers.
template <class... Ts>
using RealFor = std::conditional_t<kIsOneOf<double, Ts...>, double, float>;

/// Removes an overload unless `kCondition` holds, in a way that `std::is_invocable` sees.
template <bool kCondition>
using Requires = std::enable_if_t<kCondition, int>;

}  // namespace ck::tensor_operation::element_wise
