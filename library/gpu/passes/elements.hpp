// Runs of any element type, which is a run-time value. Types of one size share their loads.
#pragma once

#include "core/with_type.hpp"
#include "gpu/convert.hpp"

namespace ck::gpu {

/// Cuts `value` to an f32, whose last bit is set if any were lost. Rounding that to a type with at
/// least two bits fewer gives what rounding `value` would.
CK_DEVICE float rounded_to_odd(double value) {
    const auto nearest = static_cast<float>(value);
    const bool grew = fabs(double{nearest}) > fabs(value);
    const bool shrank = fabs(double{nearest}) < fabs(value);
    const std::uint32_t cut = bit_cast<std::uint32_t>(nearest) - (grew ? 1 : 0);
    return bit_cast<float>(cut | (grew || shrank ? 1 : 0));
}

/// `narrowed`, from f32 or f64 to any type.
template <class T, class Real>
CK_DEVICE Run<BitsOf<T>> rounded_run(const Real (&values)[kRunLength]) {
    if constexpr (is_same_v<Real, float> && sizeof(T) <= sizeof(float)) {
        return narrowed<T>(values);
    } else if constexpr (sizeof(T) < sizeof(float)) {
        float odd[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) odd[i] = rounded_to_odd(values[i]);
        return narrowed<T>(odd);
    } else {
        Run<BitsOf<T>> run{};
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i)
            run.set(i, bit_cast<BitsOf<T>>(round_to<T>(values[i])));
        return run;
    }
}

/// `core::with_type` for a `type` that is as large as `Bits`.
template <class Bits, class Use>
CK_DEVICE void with_type_of_size(core::ElementType type, const Use& use) {
    core::with_type(type, [&]<class T>(std::type_identity<T> tag) CK_INLINE_LAMBDA {
        if constexpr (sizeof(T) == sizeof(Bits)) use(tag);
    });
}

}  // namespace ck::gpu
