#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// output = out_op(in_op(input) * wei_op(weights)): a convolution of one group, on packed tensors
/// whose channels are last. It has n images, c input channels and k output channels. Each list has
/// an entry for each spatial dimension, in the order D, H, W.
///
/// Output position o and tap t meet input position o `steps` + t `dilations` - `left_pads`. Outside
/// the input, the value is zero. The output's length must be
/// (input + left pad + right pad - dilation (filter - 1) - 1) / step + 1.
template <index_t NDimSpatial, class InLayout, class WeiLayout, class OutLayout, class InData,
          class WeiData, class OutData, class InOp, class WeiOp, class OutOp>
struct DeviceConvFwd : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* input, const void* weights, void* output, index_t n, index_t k, index_t c,
        std::vector<index_t> input_lengths, std::vector<index_t> filter_lengths,
        std::vector<index_t> output_lengths, std::vector<index_t> steps,
        std::vector<index_t> dilations, std::vector<index_t> left_pads,
        std::vector<index_t> right_pads, InOp in_op, WeiOp wei_op, OutOp out_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
