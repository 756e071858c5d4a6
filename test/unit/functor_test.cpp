// Each functor's call operator against its formula.
#include "unit/functor_check.hpp"
#include "unit/short_names.hpp"

namespace ck::test {
namespace {

using I32 = std::int32_t;

struct OnHost {
    template <class FunctorCall>
    static void run(const FunctorCall& call, Samples& samples) {
        for (Sample& sample : samples) call(sample);
    }
};

// The types are those of y, of x, and of the operands in turn.
TEST(Functors, FollowTheirFormulasInF16) { expect_every_formula<OnHost, half_t, half_t>(); }
TEST(Functors, FollowTheirFormulasInBf16) { expect_every_formula<OnHost, bhalf_t, bhalf_t>(); }
TEST(Functors, FollowTheirFormulasInF32) { expect_every_formula<OnHost, float, float>(); }
TEST(Functors, FollowTheirFormulasInF64) { expect_every_formula<OnHost, double, double>(); }
TEST(Functors, FollowTheirFormulasOnIntegers) { expect_every_formula<OnHost, I8, I32, I32, I8>(); }
TEST(Functors, FollowTheirFormulasOnIntegersAndFloats) {
    expect_every_formula<OnHost, bhalf_t, I32, I8, half_t>();
}
TEST(Functors, FollowTheirFormulasOnEightBitFloats) {
    expect_every_formula<OnHost, f8_ocp_t, bf8_fnuz_t, f8_fnuz_t, bf8_ocp_t>();
}

TEST(Functors, RequantiseToI8) { expect_every_requantising_formula<OnHost, I8, I32, I32>(); }
TEST(Functors, RequantiseToTheRangeOfI8InWiderTypes) {
    expect_every_requantising_formula<OnHost, I32, I32, I32>();
    expect_every_requantising_formula<OnHost, float, float, float>();
}

/// Runs a functor's steps from their description as data, as a kernel does.
void expect_steps(const char* name, const core::Epilogue& epilogue, Formula formula) {
    Samples samples = samples_up_to(768);
    for (Sample& sample : samples) {
        const double* next = sample.inputs;
        float value[] = {static_cast<float>(*next++)};
        core::apply_epilogue<core::PreciseMath>(
            epilogue, value, [&](float(&d)[1]) { d[0] = static_cast<float>(*next++); });
        sample.result = value[0];
    }
    expect_formula(name, samples, formula, nearest<float>);
}

TEST(Functors, GiveKernelsTheStepsOfAllTheirParts) {
    const auto check = [](auto functor, Formula formula, const char* /*variant*/ = "") {
        expect_steps(functor.name, functor.GetSteps().epilogue, formula);
    };
    for_each_requantising_functor(check);
    for_each_derived_functor(check);
    for_each_extended_functor(check);
}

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
    EXPECT_EQ(result_of(op::UnaryDivide{}, 3.F), 3);
    EXPECT_EQ(result_of(op::ConvScaleAdd{}, 3.F, 4.F), 7);
    EXPECT_EQ(result_of(op::ScaleScaleRelu{}, 3.F), 3);
    EXPECT_FLOAT_EQ(result_of(op::Normalize{}, 1.F, 0.F, 0.F, 1.F, 0.F), 100);
    EXPECT_FLOAT_EQ(result_of(op::NormalizeInInfer{}, 1.F, 0.F, 0.F, 1.F, 0.F), 100);
    EXPECT_FLOAT_EQ(result_of(op::BiasNormalizeInInferClamp{}, 1.F, 1.F, 0.F, 0.F, 1.F, 0.F), 200);
}

TEST(Functors, ReadTheirPublicMembersAtEachCall) {
    op::Bilinear bilinear(2, 3);
    bilinear.beta_ = -1;
    EXPECT_EQ(bilinear.alpha_, 2);
    EXPECT_EQ(result_of(bilinear, 5.F, 4.F), 6);

    op::Mul_Activation_Mul_Clamp<op::Clamp> requantize{2, 3, {0, 100}};
    requantize.activationOp_.ceil_ = 10;
    EXPECT_EQ(requantize.scaleAcc_, 3);
    EXPECT_EQ(result_of<I8>(requantize, 5), 20);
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
    EXPECT_TRUE(std::isnan(result_of(op::Max{}, NAN, 1.F)));
    EXPECT_TRUE(std::isnan(result_of(op::Max{}, 1.F, NAN)));
    EXPECT_TRUE(std::isnan(result_of(op::Min{}, NAN, 1.F)));
    EXPECT_TRUE(std::isnan(result_of(op::Min{}, 1.F, NAN)));
    EXPECT_EQ(result_of(op::Sigmoid{}, -INFINITY), 0);
    EXPECT_EQ(result_of(op::Gelu{}, INFINITY), INFINITY);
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
    EXPECT_EQ(result_of<I32>(op::PassThrough{}, 16'777'217), 16'777'217);
    EXPECT_EQ(result_of<I8>(op::Scale{0.25F}, 7), 2);
    EXPECT_EQ(result_of<I8>(op::Scale{0.5F}, 640'000), 127);

    const half_t one = 1;
    const half_t large = 2048;
    EXPECT_EQ(static_cast<float>(result_of<half_t>(op::AddAdd{}, large, one, one)), 2050);
}

TEST(Functors, RoundTiesToEven) {
    const op::Activation_Mul_Clamp halve{0.5F, op::PassThrough{}};
    EXPECT_EQ(result_of<I8>(halve, 5), 2);
    EXPECT_EQ(result_of<I8>(halve, -7), -4);
    EXPECT_EQ(result_of<I32>(op::UnaryDivide{2}, 7), 4);
    EXPECT_EQ(result_of<I32>(op::UnaryTypeConvert<I32, float>{}, 2.5F), 2);
}

TEST(Functors, DivideExactly) {
    for (int divider = 1; divider < 200; ++divider) {
        ASSERT_EQ(result_of(op::UnaryDivide{divider}, 3.F * divider), 3) << divider;
    }
}

constexpr I32 kOdd = (1 << 24) + 1;  // The first integer that an f32 cannot hold.

TEST(Functors, AreExactOnIntegersAlone) {
    EXPECT_EQ(result_of<I32>(op::Add{}, kOdd, I8{2}), kOdd + 2);
    EXPECT_EQ(result_of<I32>(op::Subtract{}, 0, kOdd), -kOdd);
    EXPECT_EQ(result_of<I32>(op::Relu{}, kOdd), kOdd);
    EXPECT_EQ(result_of<I32>(op::MultiplyAdd{}, kOdd, 3, 2), 3 * kOdd + 2);
    EXPECT_EQ(result_of<I32>(op::Bilinear{3, -2}, kOdd, kOdd), kOdd);
    EXPECT_EQ(result_of<I32>(op::Max{}, kOdd, kOdd - 1), kOdd);
    EXPECT_EQ(result_of<I32>(op::UnarySquare{}, 4097), 4097 * 4097);
    EXPECT_EQ(result_of<I32>(op::UnaryCombinedOp<op::UnaryAbs, op::Relu>{}, -kOdd), kOdd);
}

TEST(Functors, SaturateIntegers) {
    EXPECT_EQ(result_of<I32>(op::Add{}, INT32_MAX, 1), INT32_MAX);
    EXPECT_EQ(result_of<I32>(op::Multiply{}, INT32_MAX, INT32_MIN), INT32_MIN);
    EXPECT_EQ(result_of<I8>(op::UnaryAbs{}, I8{-128}), 127);
}

TEST(Functors, AddAnIntegerBiasExactlyAndThenComputeInF32AsKernelsDo) {
    const op::Add_Activation_Mul2_Clamp per_channel{op::Relu{}};
    EXPECT_EQ(result_of<I8>(per_channel, kOdd, 1 - kOdd, 100.F), 100);
    EXPECT_EQ(result_of(op::AddAdd{}, kOdd, 1 - kOdd, 0.5F), 1.5);
    // 25 times 0.1F is just above 2.5, but in f32 it is the tie.
    EXPECT_EQ(result_of<I8>(op::Activation_Mul_Clamp{0.1F, op::Relu{}}, 25), 2);
}

/// A client's activation, written for floats alone.
struct Negate {
    void operator()(float& y, const float& x) const { y = -x; }
};

TEST(Functors, TakeAClientsOwnActivation) {
    EXPECT_EQ(result_of<I8>(op::Add_Activation_Mul_Clamp{0.5F, Negate{}}, 10, 4), -7);
    EXPECT_EQ(result_of(op::UnaryCombinedOp{Negate{}, op::Relu{}}, half_t{-3}), 3);
}

}  // namespace
}  // namespace ck::test
