// The data that sums of products are tested on, and how far those sums may stray.
#pragma once

#include "support/device_tensor.hpp"
#include "support/estimate.hpp"

namespace ck::test {

/// Uniform in [-1, 1), from a hash of its arguments.
inline double noise(std::uint64_t seed, Place place) {
    std::uint64_t bits = (seed << 44) + (place.row << 22) + place.column;
    bits += place.batch * std::uint64_t{0xD1B54A32D192ED03};
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15;
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

/// From -`greatest` to `greatest`.
inline DeviceTensor::Fill random_integers(std::uint64_t seed, int greatest) {
    return [=](Place place) { return std::rint((greatest + 0.49) * noise(seed, place)); };
}

inline DeviceTensor::Fill random_reals(std::uint64_t seed, double range) {
    return [=](Place place) {
        const double value = range * noise(seed, place);
        return std::abs(value) < 0x1p-14 ? 0 : value;  // Some matrix units flush f16 subnormals.
    };
}

/// `fill`, but about one of `count` places is NaN or, if the type has it, infinite.
inline DeviceTensor::Fill with_specials(const DeviceTensor::Fill& fill, std::uint64_t seed,
                                        const NumberType& type, long_index_t count) {
    if (type.is_integer()) return fill;
    return [=, infinity = type.bytes > 1 ? HUGE_VAL : NAN](Place place) -> double {
        const double draw = (noise(~seed, place) + 1) / 2 * static_cast<double>(count + 1);
        return draw > 1 ? fill(place) : draw < 0.4 ? NAN : draw < 0.7 ? infinity : -infinity;
    };
}

/// The greatest magnitudes of real A and B with which sums of `depth` products fall where the
/// activations bend. An i8 takes its full range.
inline std::pair<double, double> factor_ranges(const NumberType& a, const NumberType& b,
                                               const NumberType& e, long_index_t depth) {
    constexpr double kFullRange = 128;
    const double product = 6 / std::sqrt(depth);
    if (a.is_integer() && b.is_integer()) {
        // Wider ones would saturate every element of an 8-bit E.
        return e.bytes == 1 ? std::pair{3.5, 7.5} : std::pair{kFullRange, kFullRange};
    }
    if (a.is_integer()) return {kFullRange, product / kFullRange};
    return b.is_integer() ? std::pair{product / kFullRange, kFullRange}
                          : std::pair{product / 2, 2.0};
}

/// The greatest magnitude of a real D.
inline double operand_range(const NumberType& type) { return type.is_integer() ? 20 : 2; }

/// The error of a sum of `count` terms, over the sum of their magnitudes. The errors of the
/// additions mostly cancel, and none exceeds one truncation of that sum.
inline double summing_error(long_index_t count, double rounding) {
    return 2 * rounding * (2 + std::sqrt(count));
}

/// What `x` may be once it is stored.
inline Bounds rounded_bounds(const Estimate& x, const NumberType& type) {
    const double low = type.nearest(x.value - x.error);
    return {low, x.error == 0 ? low : type.nearest(x.value + x.error)};
}

}  // namespace ck::test
