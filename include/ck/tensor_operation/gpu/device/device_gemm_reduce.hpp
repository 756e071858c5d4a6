#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// C = A B, or with one D, C = A B + bias + D0, where the bias has length n. With no D, `bias` is
/// not read. The matrices of a batch lie back to back and share the bias. Each row of C then gives
///     reduces[i][row] = reduce_out_ops[i](sum of reduce_in_ops[i](C[row, column])),
/// so `reduces[i]` holds m packed f32 for each matrix.
///
/// The four lists of ops point to functors of the types that the instance was listed for. Only
/// out-ops that are UnaryDivide are read, during the call. The others may be null.
template <index_t NumDTensor, index_t NumReduce>
struct DeviceGemmReduce : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, const void* bias, std::array<const void*, NumDTensor> ds,
        void* c, std::array<void*, NumReduce> reduces, index_t m, index_t n, index_t k,
        index_t stride_a, index_t stride_b, index_t stride_c,
        std::array<index_t, NumDTensor> stride_ds, std::array<void*, 3> gemm_ops,
        std::array<void*, NumDTensor> d_ops, std::array<void*, NumReduce> reduce_in_ops,
        std::array<void*, NumReduce> reduce_out_ops, index_t batch_count = 1) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <index_t NumDTensor, index_t NumReduce>
using DeviceGemmReducePtr = std::unique_ptr<DeviceGemmReduce<NumDTensor, NumReduce>>;

}  // namespace ck::tensor_operation::device
