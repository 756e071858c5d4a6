// Each functor's call operator against its formula.
#include <gtest/gtest.h>

#include "support/functors.hpp"

namespace ck::test {
namespace {

/// A functor's call on a sum and as many operands as it takes.
using Call = std::function<double(double x, const Operands& d)>;

template <class Y, class X, class Functor, std::size_t... kDs>
Call call_of(Functor functor, std::index_sequence<kDs...> /*ds*/) {
    return [=](double x, [[maybe_unused]] const Operands& d) {
        Y y{};
        functor(y, type_convert<X>(x), type_convert<Y>(d[kDs].value)...);
        return type_convert<double>(y);
    };
}

/// The result must be the formula's, to within its bound and then the rounding to Y.
void expect_formula(const std::string& name, const Call& call, Formula formula,
                    double (*nearest)(double)) {
    // Sixteenths up to 12, which every type here holds exactly.
    for (int step = -192; step <= 192; ++step) {
        const double x = step / 16.0;
        Operands d;
        for (int index = 0; index < 5; ++index) d[index] = (step * (7 + 4 * index) % 37) / 8.0;
        const Estimate expected = formula(x, d);
        const double found = call(x, d);
        ASSERT_GE(found, nearest(expected.value - expected.error)) << name << " at " << x;
        ASSERT_LE(found, nearest(expected.value + expected.error)) << name << " at " << x;
    }
}

template <class Y, class X>
void expect_every_formula() {
    const auto check = [](auto functor, Formula formula, const char* variant = "") {
        using Functor = decltype(functor);
        expect_formula(std::string(Functor::name) + variant,
                       call_of<Y, X>(functor, std::make_index_sequence<op::kOperandsOf<Functor>>{}),
                       formula, [](double x) { return type_convert<double>(type_convert<Y>(x)); });
    };
    for_each_headline_functor(check);
    for_each_other_functor(check);
    for_each_derived_functor(check);
}

TEST(Functors, FollowTheirFormulasInF32) { expect_every_formula<float, float>(); }
TEST(Functors, FollowTheirFormulasFromF32ToBf16) { expect_every_formula<bhalf_t, float>(); }

template <class Y = float, class Functor, class... Xs>
Y result_of(Functor functor, Xs... inputs) {
    Y y{};
    functor(y, inputs...);
    return y;
}

TEST(Functors, HaveTheDefaultsThatClientsRelyOn) {
    EXPECT_EQ(result_of(op::Scale{}, 3.F), 3);
    EXPECT_EQ(result_of(op::ScaleAdd{}, 3.F, 4.F), 7);
    EXPECT_EQ(result_of(op::Bilinear{}, 3.F, 4.F), 7);
    EXPECT_EQ(result_of(op::ScaleAddScaleAddRelu{}, 3.F, 4.F, 5.F), 12);
    EXPECT_EQ(result_of(op::Clamp{}, -3.F), 0);
    EXPECT_EQ(result_of(op::AddClamp{}, 3e38F, 0.F), 3e38F);
    EXPECT_EQ(result_of(op::Swish{}, 0.7F), result_of(op::Silu{}, 0.7F));
}

TEST(Functors, ReadTheirPublicMembersAtEachCall) {
    op::Bilinear bilinear(2, 3);
    bilinear.beta_ = -1;
    EXPECT_EQ(bilinear.alpha_, 2);
    EXPECT_EQ(result_of(bilinear, 5.F, 4.F), 6);
}

TEST(Functors, FastGeluIsAsCloseToGeluAsEachFormPromises) {
    double tanh_error = 0;
    double sigmoid_error = 0;
    for (int step = -800; step <= 800; ++step) {
        const double x = step / 100.0;
        const double gelu = x * (1 + std::erf(x / std::sqrt(2))) / 2;
        const auto error_of = [&](op::FastGelu form) {
            return std::abs(result_of(form, x) - gelu);
        };
        tanh_error = std::max(tanh_error, error_of({}));
        sigmoid_error = std::max(sigmoid_error, error_of(op::GeluForm::Sigmoid));
    }
    EXPECT_NEAR(tanh_error, 4.73e-4, 1e-6);
    EXPECT_NEAR(sigmoid_error, 2.03e-2, 1e-4);
}

TEST(Functors, KeepNaNAndInfinity) {
    EXPECT_TRUE(std::isnan(result_of(op::Relu{}, NAN)));
    EXPECT_TRUE(std::isnan(result_of(op::Clamp{0, 6}, NAN)));
    EXPECT_TRUE(std::isnan(result_of(op::AddFastGelu{}, 1.F, NAN)));
    EXPECT_EQ(result_of(op::Relu{}, INFINITY), INFINITY);
    EXPECT_EQ(result_of(op::FastGelu{}, INFINITY), INFINITY);
    EXPECT_EQ(result_of(op::Silu{}, INFINITY), INFINITY);
    EXPECT_EQ(result_of(op::FastGelu{}, -1e30F), 0);
}

TEST(Functors, DoNotReadAnOperandOfWeightZero) {
    EXPECT_EQ(result_of(op::Bilinear{2, 0}, 8.F, NAN), 16);
}

TEST(Functors, ComputeWideAndRoundOnce) {
    EXPECT_EQ(result_of<double>(op::Add{}, 1.0, 0x1p-40), 1 + 0x1p-40);
    EXPECT_EQ(result_of<std::int32_t>(op::PassThrough{}, 16'777'217), 16'777'217);
    EXPECT_EQ(result_of<std::int8_t>(op::Scale{0.25F}, 7), 2);
    EXPECT_EQ(result_of<std::int8_t>(op::Scale{0.5F}, 640'000), 127);

    const half_t one = 1;
    const half_t large = 2048;
    EXPECT_EQ(static_cast<float>(result_of<half_t>(op::AddAdd{}, large, one, one)), 2050);
}

}  // namespace
}  // namespace ck::test
