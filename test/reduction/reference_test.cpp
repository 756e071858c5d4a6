// The host references, against values worked out by hand.
#include "ck/library/reference_tensor_operation/cpu/reference_groupnorm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_layernorm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_reduce.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_softmax.hpp"
#include "ck/library/utility/check_err.hpp"
#include "support/messages.hpp"

namespace ck::test {
namespace {

using namespace tensor_operation::host;
using tensor_operation::element_wise::PassThrough;
using tensor_operation::element_wise::Relu;
using Floats = std::vector<float>;

Tensor<float> tensor_of(const HostTensorDescriptor& shape, const Floats& values) {
    Tensor<float> tensor(shape);
    tensor.mData = values;
    return tensor;
}

struct Reduced {
    Floats values{1, 1};
    std::vector<index_t> indices{-1, -1};
};

/// Over the first and last dimensions of a 2 x 2 x 2 tensor.
template <ReduceTensorOp kOp>
Reduced reduced(const Floats& x, double alpha = 1, double beta = 0) {
    using Binary = reduce_binary_operator<kOp>;
    using Unary = reduce_unary_operator<kOp, true, true>;
    ReferenceReduce<float, float, float, 3, 2, typename Binary::opType,
                    typename Unary::InElementwiseOperation, typename Unary::AccElementwiseOperation,
                    false, Binary::indexable>
        reference;
    const auto [in_op, acc_op] = Unary::GetElementwiseOperator(4);
    Reduced result;
    const auto argument = reference.MakeArgumentPointer(
        {2, 2, 2}, {4, 2, 1}, {2}, {1}, {0, 2}, alpha, beta, x.data(), nullptr,
        result.values.data(), result.indices.data(), in_op, acc_op);
    reference.MakeInvokerPointer()->Run(argument.get());
    return result;
}

TEST(ReferenceReduce, GivesEachOp) {
    using enum ReduceTensorOp;
    // The rows are 1, -4, 2, 2 and 3, 3, -3, -3.
    const Floats x{1, -4, 3, 3, 2, 2, -3, -3};
    EXPECT_EQ(reduced<ADD>(x, 2, 10).values, (Floats{12, 10}));
    EXPECT_EQ(reduced<MUL>(x).values, (Floats{-16, 81}));
    EXPECT_EQ(reduced<AVG>(x).values, (Floats{0.25, 0}));
    EXPECT_EQ(reduced<NORM1>(x).values, (Floats{9, 12}));
    EXPECT_EQ(reduced<NORM2>(x).values, (Floats{5, 6}));
    EXPECT_EQ(reduced<MIN>(x).values, (Floats{-4, -3}));
    EXPECT_EQ(reduced<MIN>(x).indices, (std::vector{1, 2}));
    EXPECT_EQ(reduced<MAX>(x).values, (Floats{2, 3}));
    EXPECT_EQ(reduced<MAX>(x).indices, (std::vector{2, 0}));
    EXPECT_EQ(reduced<AMAX>(x).values, (Floats{4, 3}));
    EXPECT_EQ(reduced<AMAX>(x).indices, (std::vector{1, 0}));
}

TEST(ReferenceReduce, KeepsTheFirstNaN) {
    const Reduced result = reduced<ReduceTensorOp::MAX>({1, NAN, 0, 0, NAN, 9, 0, 5});
    EXPECT_TRUE(std::isnan(result.values[0]));
    EXPECT_EQ(result.indices, (std::vector{1, 3}));
}

TEST(ReferenceSoftmax, BlendsAndLeavesOutUnreadIfBetaIsZero) {
    using Reference = ReferenceSoftmax<float, float, float>;
    const Tensor<float> in = tensor_of({2, 2}, {1000, 0, 1000, std::log(3.F)});
    Tensor<float> out = tensor_of({2, 2}, Floats(4, NAN));
    Reference::MakeInvoker().Run(Reference::MakeArgument(in, out, 1, 0, {0}));
    EXPECT_TRUE(utils::check_err(out.mData, Floats{0.5, 0.25, 0.5, 0.75}));
    Reference::MakeInvoker().Run(Reference::MakeArgument(in, out, 4, 4, {1}));
    EXPECT_TRUE(utils::check_err(out.mData, Floats{6, 1, 6, 3}));
    EXPECT_TRUE(
        throws([&] { Reference::MakeInvoker().Run(Reference::MakeArgument(in, out, 1, 0, {2})); },
               {"dimension 2"}));
}

TEST(ReferenceLayernorm, NormalizesAndSaves) {
    using Reference = ReferenceLayernorm<float, float, float, float, float, float, Relu, 2, 1>;
    const Tensor<float> x = tensor_of({2, 2}, {30000, 30006, 8, 8});
    const Tensor<float> gamma = tensor_of({2}, {5, 10});
    const Tensor<float> beta = tensor_of({2}, {1, 2});
    Tensor<float> y({2, 2});
    Tensor<float> mean({2});
    Tensor<float> inv_std({2});
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(x, gamma, beta, y, mean, inv_std, {}, {2, 2}, {1}, 16));
    EXPECT_TRUE(utils::check_err(y.mData, Floats{0, 8, 1, 2}));
    EXPECT_EQ(mean.mData, (Floats{30003, 8}));
    EXPECT_TRUE(utils::check_err(inv_std.mData, Floats{0.2, 0.25}));
    const auto wrong = Reference::MakeArgument(x, x, beta, y, mean, inv_std, {}, {2, 2}, {1}, 16);
    EXPECT_TRUE(throws([&] { Reference::MakeInvoker().Run(wrong); }, {"gamma"}));
}

TEST(ReferenceGroupnorm, HasWeightsForEachChannelOfEachGroup) {
    using Reference = ReferenceGroupnorm<float, float, float, float, float, float, PassThrough>;
    const std::vector<index_t> lengths{1, 2, 1, 2, 2};
    const Tensor<float> x = tensor_of(HostTensorDescriptor(lengths), {0, 2, 9, 9, 0, 2, 5, 5});
    const Tensor<float> gamma = tensor_of({2, 2}, {1, 2, 3, 4});
    const Tensor<float> beta = tensor_of({2, 2}, {0, 0, 10, 20});
    Tensor<float> y(lengths);
    Tensor<float> mean({1, 2});
    Tensor<float> inv_std({1, 2});
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(x, gamma, beta, y, mean, inv_std, {}, lengths, 0));
    EXPECT_EQ(y.mData, (Floats{-1, 2, 13, 24, -1, 2, 7, 16}));
    EXPECT_EQ(mean.mData, (Floats{1, 7}));
    EXPECT_EQ(inv_std.mData, (Floats{1, 0.5}));
}

}  // namespace
}  // namespace ck::test
