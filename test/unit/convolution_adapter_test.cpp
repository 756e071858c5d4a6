// What the convolution interfaces make of their template parameters and of a client's lists.
#include <gtest/gtest.h>

#include "ck/library/tensor_operation_instance/gpu/convolution_backward_data.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_weight.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_forward.hpp"
#include "support/messages.hpp"
#include "unit/short_names.hpp"

namespace ck::test {
namespace {

using namespace tensor_layout::convolution;
using namespace tensor_operation::device;
using core::ElementType;
using Pair = std::pair<ElementType, ElementType>;

template <class Op, auto kInstancesFor, class Interface>
Pair compute_types_of(const instance::AdapterFactory<Op, kInstancesFor, Interface>& /*factory*/) {
    return {Op::kTypes.elements.compute_a, Op::kTypes.elements.compute_b};
}

template <class DeviceOp>
Pair compute_types() {
    return compute_types_of(instance::DeviceOperationInstanceFactory<DeviceOp>{});
}

template <class A, class B, class... Computes>
using ForwardOp =
    DeviceGroupedConvFwdMultipleABD<1, GNWC, GKXC, Tuple<G_K>, GNWK, A, B, Tuple<half_t>, half_t,
                                    Pass, Pass, tensor_operation::element_wise::Add, Computes...>;

template <class In, class Out, class... Computes>
using BackwardWeightOp =
    DeviceGroupedConvBwdWeight<1, GNWC, GKXC, GNWK, In, float, Out, Pass, Pass, Pass, Computes...>;

TEST(ConvolutionAdapters, DefaultComputeTypesRoundNothing) {
    constexpr ElementType kNone = ElementType::Other;
    constexpr ElementType kF8 = core::kElementType<f8_t>;
    constexpr ElementType kBF8 = core::kElementType<bf8_t>;
    EXPECT_EQ((compute_types<ForwardOp<f8_t, half_t>>()), Pair(kNone, kNone));
    EXPECT_EQ((compute_types<ForwardOp<half_t, half_t, f8_t>>()), Pair(kF8, kF8));
    EXPECT_EQ((compute_types<ForwardOp<half_t, half_t, half_t, f8_t>>()), Pair(kNone, kF8));
    EXPECT_EQ((compute_types<BackwardWeightOp<half_t, float>>()), Pair(kNone, kNone));
    EXPECT_EQ((compute_types<BackwardWeightOp<half_t, half_t, bf8_t, f8_t>>()), Pair(kBF8, kF8));
}

TEST(ConvolutionAdapters, AWiderComputeTypeRoundsNothing) {
    constexpr Pair kNone(ElementType::Other, ElementType::Other);
    EXPECT_EQ((compute_types<ForwardOp<half_t, half_t, float>>()), kNone);
    EXPECT_EQ((compute_types<ForwardOp<int8_t, int8_t, int32_t>>()), kNone);
    EXPECT_EQ((compute_types<ForwardOp<half_t, half_t, bhalf_t>>()),
              Pair(ElementType::BF16, ElementType::BF16));
}

TEST(ConvolutionAdapters, EveryTensorOfAnInputFunctorIsChecked) {
    using Five = Tuple<half_t, half_t, half_t, half_t, half_t>;
    using DeviceOp =
        DeviceGroupedConvFwdMultipleABD<1, GNWC, GKXC, Tuple<>, GNWK, Five, half_t, Tuple<>, half_t,
                                        tensor_operation::element_wise::Normalize, Pass, Pass>;
    const auto ops = instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    if (ops.empty()) GTEST_SKIP() << "f16 is not built";
    alignas(2) const std::array<char, 4> bytes{};
    const std::array<index_t, 4> ones{1, 1, 1, 1};
    for (std::size_t odd = 0; odd < 5; ++odd) {
        std::array<const void*, 5> inputs{};
        inputs.at(odd) = &bytes[1];
        const auto argument =
            ops[0]->MakeArgumentPointer(inputs, nullptr, {}, nullptr, ones, ones, ones, ones, {},
                                        {}, ones, ones, {1}, {1}, {0}, {0}, {}, {}, {});
        EXPECT_TRUE(mentions(ops[0]->GetRefusalReason(argument.get()), {"address"})) << odd;
    }
}

const core::Convolution& problem_in(const std::unique_ptr<BaseArgument>& argument) {
    return dynamic_cast<instance::ProblemArgument<core::Convolution>&>(*argument).problem;
}

template <class Tensor>
std::vector<long_index_t> lengths_of(const Tensor& tensor) {
    return {std::begin(tensor.lengths), std::end(tensor.lengths)};
}

TEST(ConvolutionAdapters, ForwardTakesNarrowLongAndBracedLists) {
    const auto ops =
        instance::DeviceOperationInstanceFactory<ForwardOp<half_t, half_t>>::GetInstances();
    if (ops.empty()) GTEST_SKIP() << "f16 is not built";
    const auto with_lists = [&](const auto& list) {
        return ops[0]->MakeArgumentPointer(nullptr, nullptr, {}, nullptr, list, list, list, list,
                                           {list}, {list}, list, list, {2}, {1}, {0}, {0}, {}, {},
                                           {});
    };
    const std::array arguments{
        with_lists(std::array<index_t, 4>{2, 3, 4, 5}),
        with_lists(std::array<long_index_t, 4>{2, 3, 4, 5}),
        ops[0]->MakeArgumentPointer(nullptr, nullptr, {}, nullptr, {2, 3, 4, 5}, {}, {}, {},
                                    {{{2, 3, 4, 5}}}, {}, {}, {}, {2}, {1}, {0}, {0}, {}, {}, {})};
    const std::vector<long_index_t> expected{2, 3, 4, 1, 1, 5};
    for (const auto& argument : arguments) {
        const core::Convolution& problem = problem_in(argument);
        EXPECT_EQ(lengths_of(problem.a), expected);
        EXPECT_EQ(lengths_of(problem.ds[0]), expected);
        EXPECT_EQ(problem.axes[2].step, 2);
    }
}

TEST(ConvolutionAdapters, UngroupedOpsRefuseListsOfTheWrongSize) {
    using DeviceOp =
        DeviceConvBwdData<2, NHWC, KYXC, NHWK, half_t, half_t, half_t, Pass, Pass, Pass>;
    const auto ops = instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    if (ops.empty()) GTEST_SKIP() << "f16 is not built";
    const auto expect_refusal = [&](std::size_t wrong, std::size_t size, const char* name) {
        std::vector<std::vector<index_t>> lists(7, {1, 1});
        lists[wrong].resize(size);
        const auto argument = ops[0]->MakeArgumentPointer(nullptr, nullptr, nullptr, 1, 1, 1,
                                                          lists[0], lists[1], lists[2], lists[3],
                                                          lists[4], lists[5], lists[6], {}, {}, {});
        EXPECT_TRUE(mentions(ops[0]->GetRefusalReason(argument.get()),
                             {name, " is " + std::to_string(size)}));
    };
    std::size_t wrong = 0;
    for (const char* name : {"input lengths", "filter lengths", "output lengths", "strides",
                             "dilations", "left pads", "right pads"}) {
        expect_refusal(wrong, 0, name);
        expect_refusal(wrong++, 9, name);
    }
}

}  // namespace
}  // namespace ck::test
