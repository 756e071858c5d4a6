// The factory for DeviceSoftmax. Both functors are PassThrough.
#pragma once

#include "ck/library/tensor_operation_instance/reduction_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_softmax.hpp"

namespace ck::tensor_operation::device::instance {

template <class InData, class AccData, class OutData, class InOp, class AccOp, index_t Rank,
          index_t NumReduceDim>
struct DeviceSoftmaxAdapter final
    : Adapter<DeviceSoftmax<InData, AccData, OutData, InOp, AccOp, Rank, NumReduceDim>,
              core::Reduction> {
    using DeviceSoftmaxAdapter::Adapter::Adapter;
    using Reduction = core::Reduction;

    static constexpr bool kIsExpressible =
        kIsReduction<Rank, NumReduceDim, InData, AccData, OutData> &&
        is_same_v<InOp, element_wise::PassThrough> && is_same_v<AccOp, element_wise::PassThrough>;
    static constexpr Reduction::Types kTypes =
        reduction_types(Reduction::Kind::Softmax, core::kElementType<AccData>,
                        {{Reduction::kX, core::kElementType<InData>},
                         {Reduction::kY, core::kElementType<OutData>}});

    std::unique_ptr<BaseArgument> MakeArgumentPointer(std::vector<index_t> lengths,
                                                      std::vector<index_t> strides,
                                                      std::vector<int> reduce_dims, double alpha,
                                                      double beta, const void* in, void* out,
                                                      InOp /*in_op*/, AccOp /*acc_op*/) override {
        ReductionBuilder builder(kTypes, Rank, NumReduceDim, lengths, reduce_dims);
        builder.set(Reduction::kX, in, strides);
        builder.set(Reduction::kY, out, strides);
        builder.problem.formula.alpha = alpha;
        builder.problem.formula.beta = beta;
        return this->argument_for(std::move(builder.problem));
    }
};

template <class InData, class AccData, class OutData, class InOp, class AccOp, index_t Rank,
          index_t NumReduceDim>
struct DeviceOperationInstanceFactory<
    DeviceSoftmax<InData, AccData, OutData, InOp, AccOp, Rank, NumReduceDim>>
    : AdapterFactory<
          DeviceSoftmaxAdapter<InData, AccData, OutData, InOp, AccOp, Rank, NumReduceDim>,
          core::reduction_instances> {};

}  // namespace ck::tensor_operation::device::instance
