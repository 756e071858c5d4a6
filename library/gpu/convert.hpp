// Between runs and the values that a kernel computes with.
#pragma once

#include "ck/utility/type_convert.hpp"
#include "gpu/run.hpp"

namespace ck::gpu {

/// What `float_format::encode` gives for an 8-bit format, in a dozen 32-bit instructions.
template <class F>
CK_DEVICE std::uint32_t encode_float8(float value) {
    constexpr int kDropped = 23 - F::kMantissaBits;
    constexpr std::uint32_t kInfinity = 0x7F800000;
    constexpr std::uint32_t kMinNormal = (128 - F::kBias) << 23;
    constexpr std::uint32_t kMax = kMinNormal + ((F::kMax - F::kMinNormal) << kDropped);

    const auto bits = bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7FFFFFFF;
    const std::uint32_t limited = magnitude < kMax ? magnitude : kMax;
    const std::uint32_t binade = limited < kMinNormal ? kMinNormal : limited & kInfinity;
    // Adding a number whose last place is the format's last place rounds to it.
    const std::uint32_t pivot = binade + (kDropped << 23);
    std::uint32_t code =
        bit_cast<std::uint32_t>(bit_cast<float>(limited) + bit_cast<float>(pivot)) - pivot +
        ((binade - kMinNormal) >> kDropped);
    if (F::kInfinity != 0 && magnitude == kInfinity) code = F::kInfinity;
    if (F::kNaN != F::kSign || code != 0) code |= bits >> 31 << 7;
    return magnitude > kInfinity ? F::kNaN : code;
}

/// What `float_format::decode` gives for an 8-bit format, in half a dozen instructions.
template <class F>
CK_DEVICE float decode_float8(std::uint32_t code) {
    constexpr int kAdded = 23 - F::kMantissaBits;
    constexpr std::uint32_t kMagnitude = (F::kSign - 1) << kAdded;
    // The shift copies the sign into the bits that f32's exponent has to spare.
    const auto aligned =
        static_cast<std::uint32_t>(static_cast<std::int32_t>(code << 24) >> (24 - kAdded));
    // This is the value but for the bias, even if it is subnormal.
    const auto unbiased = bit_cast<float>(aligned & (0x80000000 | kMagnitude));
    const float value = unbiased * bit_cast<float>(std::uint32_t{254 - F::kBias} << 23);
    if constexpr (F::kNaN == F::kSign) return code == F::kNaN ? NAN : value;
    const std::uint32_t magnitude = aligned & kMagnitude;
    const float special = magnitude == F::kInfinity << kAdded ? value * INFINITY : NAN;
    return magnitude > F::kMax << kAdded ? (F::kInfinity != 0 ? special : NAN) : value;
}

/// The bits of `round_to<T>(value)`, without its arithmetic in f64.
template <class T, class Value>
CK_DEVICE BitsOf<T> rounded_bits(Value value) {
    if constexpr (is_float8_v<T>) {
        return static_cast<std::uint8_t>(encode_float8<typename T::Format>(value));
    } else if constexpr (std::is_signed_v<T> && std::is_integral_v<T> && !is_same_v<T, Value>) {
        constexpr float kLowest = NumericLimits<T>::Lowest();
        const float nearest = rintf(value);
        if (nearest >= -kLowest) return NumericLimits<T>::Max();
        const float raised = nearest < kLowest ? kLowest : nearest;
        return static_cast<BitsOf<T>>(static_cast<int>(value == value ? raised : 0));
    } else {
        return bit_cast<BitsOf<T>>(type_convert<T>(value));
    }
}

/// Rounds `kRunLength` values as `round_to<T>` does, but a NaN may have other bits.
template <class T, class Value>
CK_DEVICE Run<BitsOf<T>> narrowed(const Value* values) {
    using Rounded = Run<BitsOf<T>>;
    Rounded run{};
    if constexpr (kRoundsInHardware<T, Value>) {
        CK_UNROLL
        for (int i = 0; i < Rounded::kWords; ++i) {
            run.words[i] = rounded_word<T>(values + i * Rounded::kInWord);
        }
    } else {
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) run.set(i, rounded_bits<T>(values[i]));
    }
    return run;
}

template <class T, class Value>
CK_DEVICE void widen(const Run<BitsOf<T>>& run, Value* values) {
    CK_UNROLL
    for (int i = 0; i < kRunLength; ++i) {
        if constexpr (is_float8_v<T>) {
            values[i] = decode_float8<typename T::Format>(run[i]);
        } else if constexpr (is_same_v<T, std::int8_t> && is_same_v<Value, float>) {
            // The byte becomes the last places of 2^23. A conversion runs at an eighth of the rate.
            values[i] = bit_cast<float>(run[i] ^ 0x4B000080U) - (0x1p23F + 128);
        } else {
            values[i] = type_convert<Value>(bit_cast<T>(run[i]));
        }
    }
}

}  // namespace ck::gpu
