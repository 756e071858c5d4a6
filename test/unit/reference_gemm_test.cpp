// The host references that clients check their results with.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_multiple_d.hpp"
#include "support/messages.hpp"
#include "unit/references.hpp"

namespace ck::test {
namespace {

using host::ReferenceGemm;
using host::ReferenceGemmMultipleD;

// Large enough for threads, and for several panels with a ragged last one.
TEST(ReferenceGemms, MatchTheDefinitionOnAnyStrides) {
    constexpr int kM = 70;
    constexpr int kN = 131;
    constexpr int kK = 120;
    Tensor<half_t> a({kM, kK}, {1, kM + 3});
    Tensor<half_t> b({kK, kN}, {kN + 1, 1});
    Tensor<float> c({kM, kN}, {1, kM + 2});
    const auto a_value = [](int row, int depth) { return (row * 7 + depth * depth) % 11 - 5; };
    const auto b_value = [](int depth, int column) {
        return (depth * 3 + column * column) % 13 - 6;
    };
    a.GenerateTensorValue(a_value);
    b.GenerateTensorValue(b_value);
    run<ReferenceGemm<half_t, half_t, float, float, Pass, Pass, Pass>>(a, b, c, Pass{}, Pass{},
                                                                       Pass{});

    Tensor<float> expected(c.mDesc);
    expected.GenerateTensorValue([&](int row, int column) {
        int sum = 0;
        for (int depth = 0; depth < kK; ++depth) {
            sum += a_value(row, depth) * b_value(depth, column);
        }
        return sum;
    });
    EXPECT_TRUE(c.mData == expected.mData);
}

TEST(ReferenceGemms, ApplyEachFunctorToItsOwnTensor) {
    Tensor<float> c({1, 1});
    run<ReferenceGemm<float, float, float, float, op::Relu, op::Scale, op::Clamp>>(
        matrix<float>(1, 2, {-1, 3}), matrix<float>(2, 1, {100, -2}), c, op::Relu{}, op::Scale{2},
        op::Clamp{-50, 0});
    EXPECT_EQ(c(0, 0), -12);
}

TEST(ReferenceGemms, SumWideAndRoundOnce) {
    Tensor<bhalf_t> c({1, 1});
    run<ReferenceGemm<bhalf_t, bhalf_t, bhalf_t, float, Pass, Pass, Pass>>(
        matrix<bhalf_t>(1, 4, {256, 1, 1, 1}), matrix<bhalf_t>(4, 1, {1, 1, 1, 1}), c, Pass{},
        Pass{}, Pass{});
    EXPECT_EQ(type_convert<float>(c(0, 0)), 260);

    Tensor<I8> saturated({1, 2});
    run<ReferenceGemm<I8, I8, I8, std::int32_t, Pass, Pass, Pass>>(
        matrix<I8>(1, 1, {100}), matrix<I8>(1, 2, {100, -100}), saturated, Pass{}, Pass{}, Pass{});
    EXPECT_EQ(saturated.mData, (std::vector<I8>{127, -128}));
}

TEST(ReferenceGemms, RoundInputsToTheComputeTypes) {
    Tensor<float> c({1, 1});
    run<ReferenceGemm<float, float, float, float, Pass, Pass, Pass, bhalf_t, float>>(
        matrix<float>(1, 1, {257}), matrix<float>(1, 1, {257}), c, Pass{}, Pass{}, Pass{});
    EXPECT_EQ(c(0, 0), 256 * 257);
}

/// The product of the 1 x 1 matrices `a` and `b`, with the default compute types.
template <class A, class B, class C, class Acc = float>
double product(double a, double b) {
    Tensor<C> c({1, 1});
    run<ReferenceGemm<A, B, C, Acc, Pass, Pass, Pass>>(matrix<A>(1, 1, {a}), matrix<B>(1, 1, {b}),
                                                       c, Pass{}, Pass{}, Pass{});
    return type_convert<double>(c(0, 0));
}

TEST(ReferenceGemms, DoNotRoundInputsToTheOutputsType) {
    EXPECT_EQ((product<half_t, half_t, f8_t>(1024, 0x1p-7)), 8);
    EXPECT_EQ((product<float, float, I8>(1000, 0.125)), 125);
    EXPECT_EQ((product<half_t, half_t, std::int32_t>(0.5, 6)), 3);
    EXPECT_EQ((product<bhalf_t, bhalf_t, half_t>(0x1p20, 0x1p-30)), 0x1p-10);
    EXPECT_EQ((product<double, double, float, double>(0x1p200, 0x1p-199)), 2);
}

TEST(ReferenceGemms, TakeMixedPairsAndSaturateNarrowOutputs) {
    EXPECT_EQ((product<f8_t, half_t, half_t>(2, 1001)), 2002);
    EXPECT_EQ((product<bhalf_t, I8, bhalf_t>(0.5, -127)), -63.5);
    EXPECT_EQ((product<f8_t, bf8_t, float>(1.125, 0x1p15)), 36864);
    EXPECT_EQ((product<f8_ocp_t, f8_ocp_t, f8_ocp_t>(64, -64)), -448);
    EXPECT_EQ((product<f8_fnuz_t, f8_fnuz_t, f8_fnuz_t>(64, 64)), 240);
}

TEST(ReferenceGemms, SumIntegersExactly) {
    constexpr int kK = 1041;  // 127 * 127 * 1041 is odd, and above 2^24.
    const std::vector<double> values(kK, 127);
    Tensor<std::int32_t> c({1, 1});
    run<ReferenceGemm<I8, I8, std::int32_t, std::int32_t, Pass, Pass, Pass>>(
        matrix<I8>(1, kK, values), matrix<I8>(kK, 1, values), c, Pass{}, Pass{}, Pass{});
    EXPECT_EQ(c(0, 0), 16'790'289);
}

TEST(ReferenceGemms, TakeDsOfDifferentTypes) {
    using RequantizeByChannel = op::Add_Activation_Mul2_Clamp<op::Relu>;
    using Reference = ReferenceGemmMultipleD<I8, I8, Tuple<std::int32_t, float>, I8, std::int32_t,
                                             Pass, Pass, RequantizeByChannel>;
    const auto a = matrix<I8>(1, 1, {100});
    const auto b = matrix<I8>(1, 3, {10, -10, 100});
    const auto bias = matrix<std::int32_t>(1, 3, {-993, 5, 0});
    const auto scale = matrix<float>(1, 3, {0.25, 1, 0.5});
    Tensor<I8> c({1, 3});
    auto argument = Reference::MakeArgument(a, b, {bias, scale}, c, {}, {}, op::Relu{});
    Reference::MakeInvoker().Run(argument);
    EXPECT_EQ(c.mData, (std::vector<I8>{2, 0, 127}));
}

TEST(ReferenceGemms, DoNotRoundBToTheTypeOfA) {
    using Reference =
        ReferenceGemmMultipleD<f8_t, half_t, Tuple<>, half_t, float, Pass, Pass, Pass>;
    Tensor<half_t> c({1, 1});
    run<Reference>(matrix<f8_t>(1, 1, {2}), matrix<half_t>(1, 1, {1001}), Reference::Ds{}, c,
                   Pass{}, Pass{}, Pass{});
    EXPECT_EQ(type_convert<float>(c(0, 0)), 2002);
}

using Fused = ReferenceGemmMultipleD<float, float, Tuple<float, float>, float, float, Pass, Pass,
                                     op::AddMultiply>;

TEST(ReferenceGemms, KeepTemporaryDsAndReferToOthers) {
    const Tensor<float> a = matrix<float>(2, 1, {1, 2});
    const Tensor<float> b = matrix<float>(1, 2, {10, 20});
    Tensor<float> bias({2, 2}, {0, 1});
    bias.mData = {1, 2};
    Tensor<float> c({2, 2});

    auto keeps =
        Fused::MakeArgument(a, b, {bias, matrix<float>(2, 2, {1, 2, 3, 4})}, c, {}, {}, {});
    Fused::MakeInvokerPointer()->Run(&keeps);
    EXPECT_EQ(c.mData, (std::vector<float>{11, 44, 63, 168}));

    std::array ds{bias, bias};
    auto refers = Fused::MakeArgument(a, b, ds, c, {}, {}, {});
    ds[1].mData = {-1, 0};
    Fused::MakeInvoker().Run(refers);
    EXPECT_EQ(c.mData, (std::vector<float>{-11, 0, -21, 0}));
}

TEST(ReferenceGemms, TakeNoDsAndNoDepth) {
    using Plain = ReferenceGemmMultipleD<float, float, Tuple<>, float, float, Pass, Pass, Pass>;
    const Tensor<float> a({1, 0});
    const Tensor<float> b({0, 1});
    Tensor<float> c = matrix<float>(1, 1, {7});
    Plain::MakeInvoker().Run(Plain::MakeArgument(a, b, {}, c, {}, {}, {}));
    EXPECT_EQ(c(0, 0), 0);
}

TEST(ReferenceGemms, RefuseTensorsThatDoNotFit) {
    const Tensor<float> square({2, 2});
    const Tensor<float> tall({3, 2});
    const Tensor<float> flat({2});
    Tensor<float> c({2, 2});
    const auto refuses = [&](const Tensor<float>& b, const Tensor<float>& d, const Words& words) {
        auto argument = Fused::MakeArgument(square, b, {square, d}, c, {}, {}, {});
        EXPECT_FALSE(Fused().IsSupportedArgument(&argument));
        return throws([&] { Fused::MakeInvoker().Run(argument); }, words);
    };
    EXPECT_TRUE(refuses(tall, square, {"B (dim 2, lengths {3, 2}"}));
    EXPECT_TRUE(refuses(flat, square, {"B (dim 1"}));
    EXPECT_TRUE(refuses(square, tall, {"D (dim 2, lengths {3, 2}"}));
}

}  // namespace
}  // namespace ck::test
