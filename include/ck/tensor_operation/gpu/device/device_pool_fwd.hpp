#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/reduction_enums.hpp"

namespace ck::tensor_operation::device {

/// The maximum or the mean of each window. A maximum ignores padding, and a mean counts it as
/// zeros. An index is the winner's element offset in the input.
///
/// The tensors' lengths and strides are in the order N, C, spatial, whatever the layout. The other
/// lists have an entry for each spatial dimension, and `pooling_dims` counts up from 2. Unless
/// `OutputIndex`, `indices` and `index_strides` are ignored.
template <index_t InOutRank, index_t WindowRank, class InData, class OutData, class IndexData,
          class InLayout, class OutLayout, ReduceTensorOp ReduceOpId, bool OutputIndex>
struct DevicePoolFwd : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* input, void* output, void* indices, std::vector<index_t> input_lengths,
        std::vector<index_t> window_lengths, std::vector<index_t> output_lengths,
        std::vector<index_t> input_strides, std::vector<index_t> output_strides,
        std::vector<index_t> index_strides, std::vector<index_t> window_strides,
        std::vector<index_t> window_dilations, std::vector<index_t> left_pads,
        std::vector<index_t> right_pads, std::vector<index_t> pooling_dims) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
