// The host references that clients check their results with.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_multiple_d.hpp"
#include "support/messages.hpp"

namespace ck::test {
namespace {

namespace op = tensor_operation::element_wise;
using Pass = op::PassThrough;
using tensor_operation::host::ReferenceGemm;
using tensor_operation::host::ReferenceGemmMultipleD;

template <class T>
Tensor<T> matrix(std::size_t rows, std::size_t columns, const std::vector<double>& values) {
    Tensor<T> tensor({rows, columns});
    tensor.GenerateTensorValue(
        [&](auto row, auto column) { return values[row * columns + column]; });
    return tensor;
}

template <class Reference, class... Parameters>
void run(Parameters&&... parameters) {
    Reference reference;
    auto argument = reference.MakeArgument(std::forward<Parameters>(parameters)...);
    EXPECT_EQ(reference.MakeInvoker().Run(argument), 0);
}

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

    using I8 = std::int8_t;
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
