// The epilogue's transcendental functions without calls or branches, so that loops over them
// vectorise.
#pragma once

#include <numbers>

#include "ck/core/epilogue.hpp"
#include "ck/utility/type.hpp"

namespace ck::cpu {

class VectorMath : public core::PreciseMath {
  public:
    static constexpr float kSigmoidScale = -std::numbers::log2e_v<float>;

    static CK_INLINE float scaled_sigmoid(float x) {
        const auto [power, excess] = exp2(x);
        return 1 / (1 + power * (1 + excess));
    }

    static CK_INLINE float tanh(float x) {
        const auto [power, excess] = exp2(2 * kSigmoidScale * std::fabs(x));
        // In this order a small x loses no digits.
        const float exp_minus_one = power * excess + (power - 1);
        return std::copysign(exp_minus_one / (exp_minus_one + 2), x);
    }

    static CK_INLINE float normal_cdf(float x) {
        return core::normal_cdf_by_sigmoid<VectorMath>(x);
    }

    /// Of an x that is at most 0. What would be subnormal is 0.
    static CK_INLINE float exp(float x) {
        const auto [power, excess] = exp2(-kSigmoidScale * x, -127);
        return power * (1 + excess);
    }

    static CK_INLINE float reciprocal(float x) { return 1 / x; }

  private:
    /// Stands for power (1 + excess).
    struct Exponential {
        float power;
        float excess;
    };

    /// The Taylor series of (2^x - 1) / x. Seven terms reach f32's precision for |x| <= 1/2.
    static constexpr auto kSeries = [] {
        std::array<float, 7> series{};
        double term = 1;
        for (int i = 0; float& coefficient : series) {
            term *= std::numbers::ln2 / ++i;
            coefficient = static_cast<float>(term);
        }
        return series;
    }();

    /// `clamp` for floor < 0 < ceiling, in integers. Given constant limits, GCC turns `clamp` into
    /// three paths through all that follows, and blends their results.
    static CK_INLINE float limit(float x, float floor, float ceiling) {
        const auto lowered = std::min(bit_cast<std::int32_t>(x), bit_cast<std::int32_t>(ceiling));
        const auto raised =
            std::min(bit_cast<std::uint32_t>(lowered), bit_cast<std::uint32_t>(floor));
        return std::isnan(x) ? x : bit_cast<float>(raised);
    }

    /// The power becomes infinite where f32 overflows, and NaN passes through the excess.
    static CK_INLINE Exponential exp2(float x, float floor = -64) {
        // Adding this rounds to an integer, and leaves its biased exponent in the lowest bits.
        constexpr float kRounder = 0x1.8p23F + 127;
        constexpr int kMantissaBits = 23;

        const auto limited = limit(x, floor, 128);
        const float rounded = limited + kRounder;
        const float fraction = limited - (rounded - kRounder);
        float series = kSeries.back();
#pragma GCC unroll 8
        for (std::size_t i = kSeries.size() - 1; i > 0; --i) {
            series = series * fraction + kSeries[i - 1];
        }
        return {.power = bit_cast<float>(bit_cast<std::uint32_t>(rounded) << kMantissaBits),
                .excess = series * fraction};
    }
};

}  // namespace ck::cpu
