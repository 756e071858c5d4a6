// The factory for DeviceReduce, with the functors of reduction_operator_mapping.hpp in any mixture.
#pragma once

#include "ck/library/tensor_operation_instance/reduction_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_reduce.hpp"
#include "ck/tensor_operation/gpu/device/reduction_operator_mapping.hpp"

namespace ck::tensor_operation::device::instance {

/// Where `T` is among `Ts`, or -1.
template <class T, class... Ts>
constexpr int place_among() {
    int place = 0;
    return ((++place, is_same_v<T, Ts>) || ...) ? place - 1 : -1;
}

template <class InData, class AccData, class OutData, index_t Rank, index_t NumReduceDim,
          class ReduceOp, class InOp, class AccOp, bool PropagateNan, bool OutputIndex>
struct DeviceReduceAdapter final
    : Adapter<DeviceReduce<InData, AccData, OutData, Rank, NumReduceDim, ReduceOp, InOp, AccOp,
                           PropagateNan, OutputIndex>,
              core::Reduction> {
    using DeviceReduceAdapter::Adapter::Adapter;
    using Reduction = core::Reduction;
    using OutList = std::array<index_t, DeviceReduceAdapter::NumOutDim>;

    // In the orders of `Reduction::Operator` and `Reduction::Term`.
    static constexpr int kOperator =
        place_among<ReduceOp, reduce::Add, reduce::Mul, reduce::Min, reduce::Max, reduce::AMax>();
    static constexpr int kTerm = place_among<InOp, element_wise::PassThrough,
                                             element_wise::UnaryAbs, element_wise::UnarySquare>();
    static constexpr bool kDivides = is_same_v<AccOp, element_wise::UnaryDivide>;
    static constexpr bool kTakesRoot = is_same_v<AccOp, element_wise::UnarySqrt>;

    static constexpr bool kIsExpressible =
        kIsReduction<Rank, NumReduceDim, InData, AccData, OutData> && kTerm >= 0 &&
        kOperator >= (OutputIndex ? static_cast<int>(Reduction::Operator::Min) : 0) &&
        (kDivides || kTakesRoot || is_same_v<AccOp, element_wise::PassThrough>);
    static constexpr Reduction::Types kTypes = reduction_types(
        Reduction::Kind::Reduce, core::kElementType<AccData>,
        {{Reduction::kX, core::kElementType<InData>},
         {Reduction::kY, core::kElementType<OutData>},
         {Reduction::kIndices, OutputIndex ? core::ElementType::I32 : core::ElementType::Other}});

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::array<index_t, Rank> in_lengths, std::array<index_t, Rank> in_strides,
        OutList out_lengths, OutList out_strides, std::array<int, NumReduceDim> reduce_dims,
        double alpha, double beta, const void* in, const void* /*in_indices*/, void* out,
        void* out_indices, InOp /*in_op*/, [[maybe_unused]] AccOp acc_op) override {
        const auto list = [](const auto& array) {
            return ReductionBuilder::List(array.begin(), array.end());
        };
        ReductionBuilder builder(kTypes, Rank, NumReduceDim, list(in_lengths), list(reduce_dims));
        builder.expect_kept_lengths(list(out_lengths));
        builder.set(Reduction::kX, in, list(in_strides));
        builder.set_kept(Reduction::kY, out, list(out_strides));
        if (OutputIndex) builder.set_kept(Reduction::kIndices, out_indices, list(out_strides));

        Reduction::Formula& formula = builder.problem.formula;
        formula.op = static_cast<Reduction::Operator>(kOperator);
        formula.term = static_cast<Reduction::Term>(kTerm);
        formula.takes_root = kTakesRoot;
        if constexpr (kDivides) formula.divisor = acc_op.divider_;
        formula.alpha = alpha;
        formula.beta = beta;
        return this->argument_for(std::move(builder.problem));
    }
};

template <class InData, class AccData, class OutData, index_t Rank, index_t NumReduceDim,
          class ReduceOp, class InOp, class AccOp, bool PropagateNan, bool OutputIndex>
struct DeviceOperationInstanceFactory<DeviceReduce<
    InData, AccData, OutData, Rank, NumReduceDim, ReduceOp, InOp, AccOp, PropagateNan, OutputIndex>>
    : AdapterFactory<DeviceReduceAdapter<InData, AccData, OutData, Rank, NumReduceDim, ReduceOp,
                                         InOp, AccOp, PropagateNan, OutputIndex>,
                     core::reduction_instances> {};

}  // namespace ck::tensor_operation::device::instance
