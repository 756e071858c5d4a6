#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// out = alpha * softmax(in) + beta * out, over all of `reduce_dims` jointly. They count from 0,
/// and the other lists have `Rank` entries. Out has in's strides, may be in itself, and is not read
/// if beta is 0.
template <class InData, class AccData, class OutData, class InOp, class AccOp, index_t Rank,
          index_t NumReduceDim>
struct DeviceSoftmax : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<index_t> lengths, std::vector<index_t> strides, std::vector<int> reduce_dims,
        double alpha, double beta, const void* in, void* out, InOp in_op, AccOp acc_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class InData, class AccData, class OutData, class InOp, class AccOp, index_t Rank,
          index_t NumReduceDim>
using DeviceSoftmaxPtr =
    std::unique_ptr<DeviceSoftmax<InData, AccData, OutData, InOp, AccOp, Rank, NumReduceDim>>;

}  // namespace ck::tensor_operation::device
