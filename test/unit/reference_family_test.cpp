// The host references of the ops that are built on a GEMM, against values worked out by hand.
#include "ck/library/reference_tensor_operation/cpu/reference_batched_contraction.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_batched_gemm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_cgemm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_contraction.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_layernorm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_reduce.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_grouped_gemm.hpp"
#include "support/messages.hpp"
#include "unit/references.hpp"

namespace ck::test {
namespace {

using Floats = std::vector<float>;
constexpr Pass kPass;

template <class Reference, class... Parameters>
testing::AssertionResult refuses(const Words& words, Parameters&&... parameters) {
    return throws([&] { run<Reference>(parameters...); }, words);
}

TEST(ReferenceBatchedGemms, MultiplyEachPairInBothForms) {
    const auto a = tensor({2, 1, 2}, {1, 2, 3, 4});
    const auto b = tensor({2, 2, 2}, {1, 0, 10, 1, 0, 2, 100, 0});
    Tensor<float> c({2, 1, 2});
    using Seven = host::ReferenceBatchedGemm<float, float, float, float, Pass, Pass, Pass>;
    run<Seven>(a, b, c, kPass, kPass, kPass);
    EXPECT_EQ(c.mData, (Floats{21, 2, 400, 6}));

    Tensor<float> shared_b({2, 2, 2}, {0, 1, 2});
    shared_b.mData = {1, 10, 0, 1};
    using Six = host::ReferenceBatchedGemm<float, float, float, Pass, Pass, op::Scale>;
    run<Six>(a, shared_b, c, kPass, kPass, op::Scale{2});
    EXPECT_EQ(c.mData, (Floats{42, 4, 86, 8}));

    EXPECT_TRUE(refuses<Seven>({"ReferenceBatchedGemm", "B (dim 3, lengths {3, 2, 2}"}, a,
                               Tensor<float>({3, 2, 2}), c, kPass, kPass, kPass));
}

TEST(ReferenceBatchedGemms, SumInTheKernelsTypeIfNoneIsGiven) {
    Tensor<double> c({1, 1, 1});
    run<host::ReferenceBatchedGemm<double, double, double, Pass, Pass, Pass>>(
        tensor<double>({1, 1, 2}, {1, 0x1p-40}), tensor<double>({1, 2, 1}, {1, 1}), c, kPass, kPass,
        kPass);
    EXPECT_EQ(c(0, 0, 0), 1 + 0x1p-40);
    static_assert(is_same_v<host::AccumulatorFor<I8, I8>, std::int32_t>);
    static_assert(is_same_v<host::AccumulatorFor<bhalf_t, I8>, float>);
}

TEST(ReferenceCGemms, MultiplyComplexNumbers) {
    // [1 + 2i, 3 - i] times [[4 + 5i, i], [-2 + i, 1]] is [-11 + 18i, 1].
    const auto a_real = matrix<I8>(1, 2, {1, 3});
    const auto a_imag = matrix<I8>(1, 2, {2, -1});
    const auto b_real = matrix<I8>(2, 2, {4, 0, -2, 1});
    const auto b_imag = matrix<I8>(2, 2, {5, 1, 1, 0});
    Tensor<I8> c_real({1, 2});
    Tensor<I8> c_imag({1, 2});
    using Reference = host::ReferenceCGemm<I8, I8, I8, Pass, Pass, op::Scale>;
    run<Reference>(a_real, a_imag, b_real, b_imag, c_real, c_imag, kPass, kPass, op::Scale{10});
    EXPECT_EQ(c_real.mData, (std::vector<I8>{-110, 10}));
    EXPECT_EQ(c_imag.mData, (std::vector<I8>{127, 0}));

    EXPECT_TRUE(refuses<Reference>({"B's imaginary part (dim 2, lengths {1, 2}"}, a_real, a_imag,
                                   b_real, a_imag, c_real, c_imag, kPass, kPass, op::Scale{}));
}

template <index_t kRankM, index_t kRankN, index_t kRankK, class Compute = float>
using Contraction = host::ReferenceContraction_M2_N2_K2<kRankM, kRankN, kRankK, float, float, float,
                                                        float, Compute, Pass, Pass>;

TEST(ReferenceContractions, SumOverEveryKIndex) {
    const auto a = tensor({1, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
    Tensor<float> b({2, 1, 2, 2}, {1, 0, 2, 4});
    b.mData = {1000, 1, 10, 0, 100, 0, 1, -1};  // Over K: 1000, 100, 10, 1 and 1, 0, 0, -1.
    Tensor<float> c({1, 2, 2, 1});
    run<Contraction<2, 2, 2>>(a, b, c, kPass, kPass);
    EXPECT_EQ(c.mData, (Floats{1234, -3, 5678, -3}));

    // As many values of K, split differently.
    EXPECT_TRUE((refuses<Contraction<2, 2, 2>>({"B (dim 4, lengths {2, 1, 4, 1}"}, a,
                                               Tensor<float>({2, 1, 4, 1}), c, kPass, kPass)));
}

TEST(ReferenceContractions, TakeAnyRanksAndRoundToTheComputeType) {
    Tensor<float> c({2, 1, 1, 1});
    run<Contraction<1, 3, 1, bhalf_t>>(matrix(2, 1, {257, 3}), tensor({1, 1, 1, 1}, {259}), c,
                                       kPass, kPass);
    EXPECT_EQ(c.mData, (Floats{256 * 260, 3 * 260}));
}

TEST(ReferenceContractions, TakeABatchAndDsAndPermuteTheOutput) {
    const auto a = tensor({2, 2, 1}, {1, 2, 3, 4});
    const auto b = tensor({2, 2, 1}, {10, 20, 100, 200});
    Tensor<half_t> bias({2, 2, 2}, {0, 0, 1});
    bias.mData = {1, 2};
    Tensor<float> e({2, 2, 2}, {1, 2, 4});
    using Reference = host::ReferenceBatchedContraction<1, 1, 1, 1, float, float, Tuple<half_t>,
                                                        float, float, Pass, Pass, op::Add>;
    Reference::MakeInvoker().Run(Reference::MakeArgument(a, b, {bias}, e, {}, {}, {}));
    EXPECT_EQ(e.mData, (Floats{11, 301, 21, 401, 22, 602, 42, 802}));
}

TEST(ReferenceGroupedGemms, GiveEachGroupItsOwnSizes) {
    const std::vector as{matrix(1, 2, {1, 2}), matrix(0, 1, {}), matrix(2, 1, {3, 4})};
    const std::vector bs{matrix(2, 1, {10, 100}), matrix(1, 1, {7}), matrix(1, 1, {5})};
    std::vector ds{matrix(1, 1, {1}), matrix(0, 1, {}), matrix(2, 1, {-1, -2})};
    std::vector es = ds;
    using Reference =
        host::ReferenceGroupedGemm<float, float, Tuple<float>, float, float, Pass, Pass, op::Add>;
    const auto argument = Reference::MakeArgument(as, bs, {ds}, es, {}, {}, {});
    const auto run_groups = [&] { Reference::MakeInvoker().Run(argument); };
    run_groups();
    EXPECT_EQ(es[0].mData, (Floats{211}));
    EXPECT_EQ(es[2].mData, (Floats{14, 18}));

    ds[2] = ds[0];
    EXPECT_TRUE(throws(run_groups, {"group 2", "D (dim 2, lengths {1, 1}"}));
    ds.pop_back();
    EXPECT_TRUE(throws(run_groups, {"2 groups", "E has 3"}));
}

TEST(ReferenceGemmReduces, SumTheValuesAsStored) {
    const auto a = matrix(2, 1, {1, -2});
    const auto b = matrix(1, 2, {257, 2});  // A bf16 holds 256 for the first.
    Tensor<bhalf_t> c({2, 2});
    Tensor<float> means({2});
    Tensor<float> squares({2});
    using Reference = host::ReferenceGemmReduce<float, float, Tuple<>, bhalf_t, float, float, Pass,
                                                Pass, Pass, op::UnaryDivide>;
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a, b, {}, c, means, squares, {}, {}, {}, 2, 4));
    EXPECT_EQ(means.mData, (Floats{129, -258}));
    EXPECT_EQ(squares.mData, (Floats{16385, 65540}));

    Tensor<float> longer({3});
    EXPECT_TRUE(refuses<Reference>({"squares (dim 1, lengths {3}"}, a, b, std::tuple{}, c, means,
                                   longer, kPass, kPass, kPass));
}

TEST(ReferenceGemmReduces, TakeABatch) {
    Tensor<float> c({2, 1, 2});
    Tensor<float> sums({2, 1});
    Tensor<float> squares({2, 1});
    run<host::ReferenceGemmReduce<float, float, Tuple<>, float, float, float, Pass, Pass, Pass>>(
        tensor({2, 1, 1}, {1, 2}), tensor({2, 1, 2}, {1, 2, 3, -4}), std::tuple{}, c, sums, squares,
        kPass, kPass, kPass);
    EXPECT_EQ(sums.mData, (Floats{3, -2}));
    EXPECT_EQ(squares.mData, (Floats{5, 100}));
}

TEST(ReferenceGemmLayernorms, NormaliseUnroundedRowsWithoutCancellation) {
    // The rows are 30000, 30006 and 30000, 30000. An f16 cannot tell those apart.
    const auto a = matrix<half_t>(2, 1, {1, 0});
    const auto b = matrix<half_t>(1, 2, {0, 6});
    const auto d = matrix<half_t>(2, 2, {30000, 30000, 30000, 30000});
    const auto gamma = tensor<half_t>({2}, {4, 8});
    const auto beta = tensor({2}, {10, 20});
    Tensor<half_t> h({2, 2});
    using Reference = host::ReferenceGemmLayernorm<half_t, half_t, Tuple<half_t>, half_t, float,
                                                   half_t, float, Pass, Pass, op::Add, op::Scale>;
    constexpr double kEpsilon = 7;  // With the variance of 9, the divisor is 4.
    run<Reference>(a, b, std::tie(d), gamma, beta, h, kEpsilon, kPass, kPass, op::Add{},
                   op::Scale{2});
    EXPECT_EQ(h.CopyAsType<float>().mData, (Floats{14, 52, 20, 40}));

    EXPECT_TRUE(refuses<Reference>({"gamma (dim 2"}, a, b, std::tie(d), d, beta, h, kEpsilon, kPass,
                                   kPass, op::Add{}, op::Scale{}));
}

}  // namespace
}  // namespace ck::test
