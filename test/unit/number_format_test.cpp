// The narrow floats: what each code means, and which code a value becomes.
#include <gtest/gtest.h>

#include "ck/utility/type_convert.hpp"

namespace ck::test {
namespace {

enum class Specials : std::uint8_t { Ieee, NaNOnly, Fnuz };

/// A format as its specification gives it, beside the library's conversions.
struct Format {
    const char* name;
    int exponent_bits;
    int mantissa_bits;
    int bias;
    Specials specials;
    double largest;
    float (*decode)(unsigned code);
    unsigned (*from_f32)(float value);
    unsigned (*from_f64)(double value);
    std::array<float, 4> limits;  ///< Min, Max, Lowest and QuietNaN

    unsigned sign() const { return 1U << (exponent_bits + mantissa_bits); }
    bool saturates() const { return sign() == 0x80; }

    double value_of(unsigned code) const {
        const unsigned magnitude = code % sign();
        const int exponent = static_cast<int>(magnitude >> mantissa_bits);
        const double fraction = std::ldexp(magnitude % (1U << mantissa_bits), -mantissa_bits);
        double value = exponent == 0 ? std::ldexp(fraction, 1 - bias)
                                     : std::ldexp(1 + fraction, exponent - bias);
        if (specials == Specials::Ieee && exponent == (1 << exponent_bits) - 1) {
            value = fraction == 0 ? INFINITY : NAN;
        }
        if (specials == Specials::NaNOnly && magnitude == sign() - 1) value = NAN;
        if (specials == Specials::Fnuz && code == sign()) value = NAN;
        return code < sign() ? value : -value;
    }
};

void PrintTo(const Format& format, std::ostream* stream) { *stream << format.name; }

template <class T>
using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;

template <class T, class Real>
unsigned encode(Real value) {
    return bit_cast<Bits<T>>(type_convert<T>(value));
}

template <class T>
Format format_of(const char* name, int exponent_bits, int bias, Specials specials, double largest) {
    using Limits = NumericLimits<T>;
    return {name,
            exponent_bits,
            static_cast<int>(8 * sizeof(T)) - 1 - exponent_bits,
            bias,
            specials,
            largest,
            [](unsigned code) { return type_convert<float>(bit_cast<T>(Bits<T>(code))); },
            encode<T, float>,
            encode<T, double>,
            {type_convert<float>(Limits::Min()), type_convert<float>(Limits::Max()),
             type_convert<float>(Limits::Lowest()), type_convert<float>(Limits::QuietNaN())}};
}

using NumberFormat = testing::TestWithParam<Format>;

INSTANTIATE_TEST_SUITE_P(
    , NumberFormat,
    testing::Values(format_of<half_t>("f16", 5, 15, Specials::Ieee, 65504),
                    format_of<bhalf_t>("bf16", 8, 127, Specials::Ieee, 0x1.FEp127),
                    format_of<f8_ocp_t>("f8_ocp", 4, 7, Specials::NaNOnly, 448),
                    format_of<bf8_ocp_t>("bf8_ocp", 5, 15, Specials::Ieee, 57344),
                    format_of<f8_fnuz_t>("f8_fnuz", 4, 8, Specials::Fnuz, 240),
                    format_of<bf8_fnuz_t>("bf8_fnuz", 5, 16, Specials::Fnuz, 57344)),
    testing::PrintToStringParamName());

TEST_P(NumberFormat, EveryCodeHasItsValueAndComesBack) {
    const Format& format = GetParam();
    for (unsigned code = 0; code < 2 * format.sign(); ++code) {
        const float value = format.decode(code);
        if (std::isnan(format.value_of(code))) {
            ASSERT_TRUE(std::isnan(value)) << code;
            continue;
        }
        ASSERT_EQ(value, format.value_of(code)) << code;
        ASSERT_EQ(format.from_f32(value), code);
        ASSERT_EQ(format.from_f64(value), code);
    }
}

TEST_P(NumberFormat, RoundsToNearestWithTiesToEven) {
    const Format& format = GetParam();
    for (unsigned below = 0; format.value_of(below) < format.largest; ++below) {
        const double tie = (format.value_of(below) + format.value_of(below + 1)) / 2;
        const auto narrow_tie = static_cast<float>(tie);
        const unsigned even = below + below % 2;
        ASSERT_EQ(format.from_f32(narrow_tie), even) << tie;
        ASSERT_EQ(format.from_f32(std::nextafter(narrow_tie, 0.F)), below) << tie;
        ASSERT_EQ(format.from_f32(std::nextafter(narrow_tie, INFINITY)), below + 1) << tie;
        ASSERT_EQ(format.decode(format.from_f32(-narrow_tie)), -format.value_of(even)) << tie;
        // A trip through f32 would make ties of these two.
        ASSERT_EQ(format.from_f64(tie * (1 - 0x1p-40)), below) << tie;
        ASSERT_EQ(format.from_f64(tie * (1 + 0x1p-40)), below + 1) << tie;
    }
}

TEST_P(NumberFormat, EightBitsSaturateAndSixteenOverflow) {
    const Format& format = GetParam();
    const double beyond = format.saturates() ? format.largest : INFINITY;
    const float huge = NumericLimits<float>::Max();
    EXPECT_EQ(format.decode(format.from_f32(huge)), beyond);
    EXPECT_EQ(format.decode(format.from_f64(-2 * format.largest)), -beyond);
    EXPECT_EQ(format.decode(format.from_f32(INFINITY)),
              format.specials == Specials::Ieee ? INFINITY : format.largest);
}

TEST_P(NumberFormat, NaNStaysNaN) {
    const Format& format = GetParam();
    // Rounding the first would give infinity, and the second zero.
    for (const std::uint32_t bits : {0x7F800001U, 0xFFFFFFFFU, 0x7FC00000U}) {
        EXPECT_TRUE(std::isnan(format.decode(format.from_f32(bit_cast<float>(bits))))) << bits;
    }
}

TEST_P(NumberFormat, NegativeZeroNeverBecomesNaN) {
    const Format& format = GetParam();
    const unsigned zero = format.specials == Specials::Fnuz ? 0 : format.sign();
    EXPECT_EQ(format.from_f32(-0.F), zero);
    EXPECT_EQ(format.from_f64(-1e-300), zero);
}

TEST_P(NumberFormat, HasItsLimits) {
    const Format& format = GetParam();
    const auto [least_normal, largest, lowest, nan] = format.limits;
    EXPECT_EQ(least_normal, std::ldexp(1, 1 - format.bias));
    EXPECT_EQ(largest, format.largest);
    EXPECT_EQ(lowest, -format.largest);
    EXPECT_TRUE(std::isnan(nan));
}

TEST(Numbers, InfinityIsALimitOfTheFormatsThatHaveIt) {
    EXPECT_EQ(type_convert<float>(NumericLimits<half_t>::Infinity()), INFINITY);
    EXPECT_EQ(type_convert<float>(NumericLimits<bhalf_t>::Infinity()), INFINITY);
    EXPECT_EQ(type_convert<float>(NumericLimits<bf8_ocp_t>::Infinity()), INFINITY);
    EXPECT_EQ(NumericLimits<float>::Infinity(), INFINITY);
}

TEST(Numbers, TheTwoE4M3FormatsAreNotConfused) {
    EXPECT_EQ(type_convert<float>(f8_fnuz_t{0x40}), 1);
    EXPECT_TRUE(std::isnan(type_convert<float>(f8_fnuz_t{0x80})));
    EXPECT_EQ(type_convert<float>(f8_fnuz_t{0x7F}), 240);

    EXPECT_EQ(type_convert<float>(f8_ocp_t{0x40}), 2);
    EXPECT_EQ(bit_cast<std::uint32_t>(type_convert<float>(f8_ocp_t{0x80})), 0x80000000U);
    EXPECT_TRUE(std::isnan(type_convert<float>(f8_ocp_t{0x7F})));

    EXPECT_EQ((is_same_v<f8_t, f8_ocp_t>), CK_FP8_TYPE_OCP == 1);
    EXPECT_EQ((is_same_v<bf8_t, bf8_fnuz_t>), CK_FP8_TYPE_FNUZ == 1);
}

TEST(Numbers, NarrowTypesConvertToEachOtherByValue) {
    EXPECT_EQ(type_convert<bhalf_t>(3), 0x4040);
    EXPECT_EQ(type_convert<int>(bhalf_t{0x4040}), 3);
    EXPECT_EQ(type_convert<bhalf_t>(type_convert<half_t>(259.F)), type_convert<bhalf_t>(260.F));
    EXPECT_EQ(type_convert<f8_ocp_t>(f8_fnuz_t{0x40}).data, 0x38);
    EXPECT_EQ((type_convert<float, half_t>(type_convert<half_t>(bf8_ocp_t{0x3E}))), 1.5F);
}

TEST(Numbers, ConvertingTruncatesButAResultRoundsAndSaturates) {
    EXPECT_EQ(type_convert<std::int8_t>(-1.75F), -1);
    EXPECT_EQ(round_to<std::int8_t>(1.75F), 2);
    EXPECT_EQ(round_to<std::int8_t>(2.5F), 2);
    EXPECT_EQ(round_to<std::int8_t>(-3.5F), -4);
    EXPECT_EQ(round_to<std::int8_t>(320000), 127);
    EXPECT_EQ(round_to<std::int8_t>(-320000.F), -128);
    EXPECT_EQ(round_to<std::int32_t>(1e10), INT32_MAX);
    EXPECT_EQ(round_to<std::int8_t>(NAN), 0);
}

}  // namespace
}  // namespace ck::test
