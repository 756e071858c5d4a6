// From a ReduceTensorOp to the three functors that DeviceReduce takes.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ck/utility/reduction_enums.hpp"
#include "ck/utility/reduction_operator.hpp"

namespace ck {

template <ReduceTensorOp Op>
struct reduce_binary_operator {
    /// In the order of `ReduceTensorOp`.
    using opType =
        std::tuple_element_t<static_cast<std::size_t>(Op),
                             std::tuple<reduce::Add, reduce::Mul, reduce::Min, reduce::Max,
                                        reduce::AMax, reduce::Add, reduce::Add, reduce::Add>>;

    static constexpr bool indexable =
        Op == ReduceTensorOp::MIN || Op == ReduceTensorOp::MAX || Op == ReduceTensorOp::AMAX;
};

/// A reduction may take several calls. Only the first changes its inputs, and only the last its
/// results.
template <ReduceTensorOp Op, bool IsFirstReduce, bool IsLastReduce>
struct reduce_unary_operator {
  private:
    using PassThrough = tensor_operation::element_wise::PassThrough;

    static constexpr bool kTakesMagnitudes =
        IsFirstReduce && (Op == ReduceTensorOp::AMAX || Op == ReduceTensorOp::NORM1);
    static constexpr bool kSquares = IsFirstReduce && Op == ReduceTensorOp::NORM2;
    static constexpr bool kDivides = IsLastReduce && Op == ReduceTensorOp::AVG;
    static constexpr bool kTakesRoot = IsLastReduce && Op == ReduceTensorOp::NORM2;

  public:
    using InElementwiseOperation = std::conditional_t<
        kTakesMagnitudes, tensor_operation::element_wise::UnaryAbs,
        std::conditional_t<kSquares, tensor_operation::element_wise::UnarySquare, PassThrough>>;
    using AccElementwiseOperation = std::conditional_t<
        kDivides, tensor_operation::element_wise::UnaryDivide,
        std::conditional_t<kTakesRoot, tensor_operation::element_wise::UnarySqrt, PassThrough>>;

    /// `length` is how many elements go into each result.
    static std::tuple<InElementwiseOperation, AccElementwiseOperation> GetElementwiseOperator(
        [[maybe_unused]] std::int32_t length) {
        if constexpr (kDivides) {
            return {InElementwiseOperation{}, AccElementwiseOperation{length}};
        } else {
            return {};
        }
    }
};

}  // namespace ck
