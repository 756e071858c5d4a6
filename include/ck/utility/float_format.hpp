// Floating-point formats narrower than f32, described as data, and exact conversions for them.
#pragma once

#include "ck/utility/type.hpp"

namespace ck::float_format {

/// A sign bit, then the exponent, then `MantissaBits`. Codes below are without the sign.
/// `Infinity` is 0 where the format has none. A `NaN` equal to the sign bit leaves no negative
/// zero.
template <int Bits, int MantissaBits, int Bias, unsigned Max, unsigned Infinity, unsigned NaN>
struct Format {
    static constexpr int kMantissaBits = MantissaBits;
    static constexpr int kBias = Bias;
    static constexpr unsigned kSign = 1U << (Bits - 1);
    static constexpr unsigned kMinNormal = 1U << MantissaBits;
    static constexpr unsigned kMax = Max;
    static constexpr unsigned kInfinity = Infinity;
    static constexpr unsigned kNaN = NaN;
    /// What a finite value beyond the range becomes: the 8-bit formats saturate.
    static constexpr unsigned kOverflow = Bits == 8 ? Max : Infinity;
};

using F16 = Format<16, 10, 15, 0x7BFF, 0x7C00, 0x7E00>;
using BF16 = Format<16, 7, 127, 0x7F7F, 0x7F80, 0x7FC0>;
using E4M3Ocp = Format<8, 3, 7, 0x7E, 0, 0x7F>;
using E5M2Ocp = Format<8, 2, 15, 0x7B, 0x7C, 0x7F>;
using E4M3Fnuz = Format<8, 3, 8, 0x7F, 0, 0x80>;
using E5M2Fnuz = Format<8, 2, 16, 0x7F, 0, 0x80>;

/// The value of a code. Every one is exact in f32.
template <class F>
CK_INLINE float decode(unsigned code) {
    const unsigned magnitude = code & (F::kSign - 1);
    if (code == F::kNaN || (magnitude > F::kMax && magnitude != F::kInfinity)) {
        return bit_cast<float>(0x7FC00000U);
    }
    const int exponent = static_cast<int>(magnitude >> F::kMantissaBits);
    const unsigned significand = magnitude % F::kMinNormal + (exponent > 0 ? F::kMinNormal : 0);
    const int power = (exponent > 0 ? exponent : 1) - F::kBias - F::kMantissaBits;
    const float value = magnitude > F::kMax ? bit_cast<float>(0x7F800000U)
                                            : ldexpf(static_cast<float>(significand), power);
    return magnitude == code ? value : -value;
}

/// The code nearest to `value`, ties to even, in a single rounding.
template <class F>
CK_INLINE unsigned encode(double value) {
    constexpr int kSourceMantissaBits = 52;
    constexpr int kSourceBias = 1023;
    constexpr std::uint64_t kOne = 1;
    constexpr std::uint64_t kSourceInfinity = std::uint64_t{0x7FF} << kSourceMantissaBits;

    const auto bits = bit_cast<std::uint64_t>(value);
    const std::uint64_t magnitude = bits & ~(kOne << 63);
    const unsigned sign = magnitude == bits ? 0 : F::kSign;
    if (magnitude > kSourceInfinity) return F::kNaN;
    if (magnitude == kSourceInfinity) return sign | (F::kInfinity != 0 ? F::kInfinity : F::kMax);

    const int exponent =
        static_cast<int>(magnitude >> kSourceMantissaBits) - kSourceBias + F::kBias;
    const int dropped = kSourceMantissaBits - F::kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    std::uint64_t code = 0;
    if (dropped <= kSourceMantissaBits + 1) {
        const std::uint64_t hidden = kOne << kSourceMantissaBits;
        const std::uint64_t significand = magnitude % hidden + hidden;
        const std::uint64_t odd = (significand >> dropped) & 1;
        code = (significand + (kOne << (dropped - 1)) - 1 + odd) >> dropped;
        // The hidden bit, and a carry out of the mantissa, each add one to the exponent field.
        if (exponent > 1) code += static_cast<std::uint64_t>(exponent - 1) << F::kMantissaBits;
    }
    if (code == 0 && F::kNaN == F::kSign) return 0;
    return sign | (code > F::kMax ? F::kOverflow : static_cast<unsigned>(code));
}

}  // namespace ck::float_format
