#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// Calls `op(outputs..., inputs...)` at every index. Each tensor has a stride for each of
/// `lengths`, so a stride of 0 broadcasts an input and their order permutes it. An input may be the
/// output itself, if it has the same strides and element size.
template <class InDatas, class OutDatas, class Op, index_t NumDim>
struct DeviceElementwise : BaseOperator {
    static constexpr int NumInput = InDatas::Size();
    static constexpr int NumOutput = OutDatas::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::array<index_t, NumDim> lengths,
        std::array<std::array<index_t, NumDim>, NumInput> input_strides,
        std::array<std::array<index_t, NumDim>, NumOutput> output_strides,
        std::array<const void*, NumInput> inputs, std::array<void*, NumOutput> outputs, Op op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class InDatas, class OutDatas, class Op, index_t NumDim>
using DeviceElementwisePtr = std::unique_ptr<DeviceElementwise<InDatas, OutDatas, Op, NumDim>>;

}  // namespace ck::tensor_operation::device
