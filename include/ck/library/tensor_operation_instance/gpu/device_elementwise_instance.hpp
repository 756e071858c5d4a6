// The factory for DeviceElementwise, with one output and any functor that is made of steps. CK has
// a header for each functor; those forward to this one.
#pragma once

#include "ck/core/map.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"
#include "ck/tensor_operation/gpu/device/device_elementwise.hpp"
#include "ck/tensor_operation/gpu/element/combined_element_wise_operation.hpp"

namespace ck::tensor_operation::device::instance {

template <class InDatas, class OutDatas, class Op, index_t NumDim>
struct DeviceElementwiseAdapter;

template <class... Ins, class... Outs, class Op, index_t NumDim>
struct DeviceElementwiseAdapter<Tuple<Ins...>, Tuple<Outs...>, Op, NumDim> final
    : Adapter<DeviceElementwise<Tuple<Ins...>, Tuple<Outs...>, Op, NumDim>, core::Map> {
    using DeviceElementwiseAdapter::Adapter::Adapter;
    using Extents = std::array<index_t, NumDim>;

    static constexpr int kInputs = sizeof...(Ins);
    static constexpr bool kIsExpressible = sizeof...(Outs) == 1 && kInputs > 0 &&
                                           element_wise::kOperandsOf<Op> == kInputs - 1 &&
                                           NumDim <= core::Map::kMaxRank &&
                                           (... &&
                                            (core::kElementType<Ins> != core::ElementType::Other));

    static constexpr core::Map::Types kTypes{
        {core::kElementType<Outs>..., core::kElementType<Ins>...}};

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        [[maybe_unused]] Extents lengths,
        [[maybe_unused]] std::array<Extents, kInputs> input_strides,
        [[maybe_unused]] std::array<Extents, sizeof...(Outs)> output_strides,
        [[maybe_unused]] std::array<const void*, kInputs> inputs,
        [[maybe_unused]] std::array<void*, sizeof...(Outs)> outputs,
        [[maybe_unused]] Op op) override {
        core::Map map;
        // A compiler may instantiate an adapter that no factory makes.
        if constexpr (kIsExpressible) {
            map = {kTypes, epilogue_of(op), {}, NumDim};
            const auto set = [&](int tensor, const void* data, const Extents& strides) {
                map.data[tensor] = const_cast<void*>(data);
                for (int i = 0; i < NumDim; ++i) map.axes[i].strides[tensor] = strides[i];
            };
            for (int i = 0; i < NumDim; ++i) map.axes[i].length = lengths[i];
            set(core::Map::kY, outputs[0], output_strides[0]);
            for (int i = 0; i < kInputs; ++i) set(core::Map::kX + i, inputs[i], input_strides[i]);
        }
        return this->argument_for(map);
    }
};

template <class InDatas, class OutDatas, class Op, index_t NumDim>
struct DeviceOperationInstanceFactory<DeviceElementwise<InDatas, OutDatas, Op, NumDim>>
    : AdapterFactory<DeviceElementwiseAdapter<InDatas, OutDatas, Op, NumDim>, core::map_instances> {
};

}  // namespace ck::tensor_operation::device::instance
