// The kernels' own sigmoid and tanh against libm's in f64, more closely than a 16-bit E can show.
#include <gtest/gtest.h>

#include "cpu/vector_math.hpp"

namespace ck::cpu {
namespace {

using Limits = std::numeric_limits<float>;

/// Over a million values, spread evenly over every sign and exponent. `function` is a lambda, since
/// GCC at -O1 cannot call a CK_INLINE function through a pointer.
template <class Function, class Reference>
void expect_close(Function function, Reference reference) {
    constexpr std::uint64_t kStep = 4093;
    for (std::uint64_t bits = 0; bits <= UINT32_MAX; bits += kStep) {
        const auto x = bit_cast<float>(static_cast<std::uint32_t>(bits));
        if (std::isnan(x)) continue;
        const double wanted = reference(x);
        ASSERT_NEAR(function(x), wanted, 3 * Limits::epsilon() * std::abs(wanted) + Limits::min())
            << "at " << x;
    }
}

TEST(CpuMath, SigmoidHasThePrecisionOfF32) {
    expect_close([](float x) { return VectorMath::scaled_sigmoid(x); },
                 [](double x) { return 1 / (1 + std::exp2(x)); });
}

TEST(CpuMath, TanhHasThePrecisionOfF32) {
    expect_close([](float x) { return VectorMath::tanh(x); },
                 [](double x) { return std::tanh(x); });
}

TEST(CpuMath, InfinitiesGiveTheLimits) {
    EXPECT_EQ(VectorMath::scaled_sigmoid(Limits::infinity()), 0);
    EXPECT_EQ(VectorMath::scaled_sigmoid(-Limits::infinity()), 1);
    EXPECT_EQ(VectorMath::tanh(Limits::infinity()), 1);
    EXPECT_EQ(VectorMath::tanh(-Limits::infinity()), -1);
}

TEST(CpuMath, NanStaysNan) {
    for (const float nan : {Limits::quiet_NaN(), -Limits::quiet_NaN()}) {
        EXPECT_TRUE(std::isnan(VectorMath::scaled_sigmoid(nan)));
        EXPECT_TRUE(std::isnan(VectorMath::tanh(nan)));
    }
}

}  // namespace
}  // namespace ck::cpu
