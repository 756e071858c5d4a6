// The divisions with which plans count their tiles, and kernels find them.
#include <gtest/gtest.h>

#include "core/arithmetic.hpp"

namespace ck::test {
namespace {

/// The error of the multiplier grows with the dividend, and shows first beside a multiple.
void expect_exact(int value) {
    const Divisor divisor(value);
    const int last_multiple = INT32_MAX / value * value;
    EXPECT_EQ(divisor.value(), value);
    for (const int dividend : {0, value - 1, value, last_multiple - 1, last_multiple, INT32_MAX}) {
        ASSERT_EQ(divisor.quotient(dividend), dividend / value) << dividend << " / " << value;
    }
}

TEST(Divisor, IsExactForSmallValues) {
    for (int value = 1; value <= 5000; ++value) expect_exact(value);
}

TEST(Divisor, IsExactAroundEveryPowerOfTwo) {
    for (int power = 1; power < 31; ++power) {
        for (const int offset : {-1, 0, 1}) expect_exact((1 << power) + offset);
    }
    expect_exact(INT32_MAX);
}

TEST(Divisor, DividesByOneByDefault) { EXPECT_EQ(Divisor().quotient(INT32_MAX), INT32_MAX); }

TEST(CeilDiv, TakesTheGreatestSize) {
    // An overflow would keep these from being constants.
    constexpr int kOnes = ceil_div(INT32_MAX, 1);
    constexpr int kTiles = ceil_div(INT32_MAX, 128);
    EXPECT_EQ(kOnes, INT32_MAX);
    EXPECT_EQ(kTiles, 1 << 24);
    EXPECT_EQ(ceil_div(UINT32_MAX, 2U), 1U << 31);
}

}  // namespace
}  // namespace ck::test
