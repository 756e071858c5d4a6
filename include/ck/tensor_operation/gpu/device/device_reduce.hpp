#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// out = alpha * acc_op(reduce(in_op(in))) + beta * out, over `reduce_dims`, which count from 0.
/// Out has the kept dimensions in their order, or one element if none is kept, and is not read if
/// beta is 0. NaN propagates, whatever `PropagateNan` says.
///
/// If `OutputIndex`, `out_indices` gets the i32 position of the first minimum or maximum within the
/// reduced dimensions, at out's strides. Otherwise it may be null, as `in_indices` always may.
template <class InData, class AccData, class OutData, index_t Rank, index_t NumReduceDim,
          class ReduceOp, class InOp, class AccOp, bool PropagateNan, bool OutputIndex>
struct DeviceReduce : BaseOperator {
    static constexpr index_t NumOutDim = std::max(1, Rank - NumReduceDim);

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::array<index_t, Rank> in_lengths, std::array<index_t, Rank> in_strides,
        std::array<index_t, NumOutDim> out_lengths, std::array<index_t, NumOutDim> out_strides,
        std::array<int, NumReduceDim> reduce_dims, double alpha, double beta, const void* in,
        const void* in_indices, void* out, void* out_indices, InOp in_op, AccOp acc_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class InData, class AccData, class OutData, index_t Rank, index_t NumReduceDim,
          class ReduceOp, class InOp, class AccOp, bool PropagateNan, bool OutputIndex>
using DeviceReducePtr =
    std::unique_ptr<DeviceReduce<InData, AccData, OutData, Rank, NumReduceDim, ReduceOp, InOp,
                                 AccOp, PropagateNan, OutputIndex>>;

}  // namespace ck::tensor_operation::device
