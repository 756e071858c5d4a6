// The ways to fold values into one. Each is called as op(total, value), and lets NaN through.
#pragma once

#include "ck/utility/type_convert.hpp"

namespace ck::reduce {

struct Add {
    template <class T>
    static CK_INLINE constexpr T GetIdentityValue() {
        return type_convert<T>(0.F);
    }
    template <class T>
    CK_INLINE constexpr void operator()(T& total, T value) const {
        total = round_to<T>(type_convert<double>(total) + type_convert<double>(value));
    }
};

struct Mul {
    template <class T>
    static CK_INLINE constexpr T GetIdentityValue() {
        return type_convert<T>(1.F);
    }
    template <class T>
    CK_INLINE constexpr void operator()(T& total, T value) const {
        total = round_to<T>(type_convert<double>(total) * type_convert<double>(value));
    }
};

/// Keeps the value that is furthest in the direction of `kSign`, or the first NaN.
template <int kSign>
struct Extreme {
    template <class T>
    static CK_INLINE constexpr T GetIdentityValue() {
        return round_to<T>(-kSign * __builtin_huge_valf());
    }
    /// Sets `changed` if it takes `value`, and otherwise leaves it.
    template <class T>
    CK_INLINE constexpr void operator()(T& total, T value, bool& changed) const {
        const double held = kSign * type_convert<double>(total);
        if (held != held || kSign * type_convert<double>(value) <= held) return;
        total = value;
        changed = true;
    }
    template <class T>
    CK_INLINE constexpr void operator()(T& total, T value) const {
        bool changed = false;
        (*this)(total, value, changed);
    }
};

struct Min : Extreme<-1> {};
struct Max : Extreme<1> {};

/// A maximum that starts from 0. The absolute value is the input functor's to take.
struct AMax : Extreme<1> {
    template <class T>
    static CK_INLINE constexpr T GetIdentityValue() {
        return Add::GetIdentityValue<T>();
    }
};

}  // namespace ck::reduce
