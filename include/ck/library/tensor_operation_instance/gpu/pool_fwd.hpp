// The factory for DevicePoolFwd, in one to three dimensions. The strides say where the elements
// lie, so the layouts change nothing.
#pragma once

#include "ck/core/window.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"
#include "ck/tensor_operation/gpu/device/device_pool_fwd.hpp"

namespace ck::tensor_operation::device::instance {

template <index_t InOutRank, index_t WindowRank, class InData, class OutData, class IndexData,
          class InLayout, class OutLayout, ReduceTensorOp ReduceOpId, bool OutputIndex>
struct DevicePoolFwdAdapter final
    : Adapter<DevicePoolFwd<InOutRank, WindowRank, InData, OutData, IndexData, InLayout, OutLayout,
                            ReduceOpId, OutputIndex>,
              core::Window> {
    using DevicePoolFwdAdapter::Adapter::Adapter;
    using List = std::vector<index_t>;
    using Window = core::Window;

    static constexpr bool kIsMax = ReduceOpId == ReduceTensorOp::MAX;
    static constexpr bool kIsExpressible =
        WindowRank >= 1 && WindowRank <= 3 && InOutRank == WindowRank + 2 &&
        is_same_v<InData, OutData> &&
        (OutputIndex ? kIsMax && is_same_v<IndexData, std::int32_t>
                     : kIsMax || ReduceOpId == ReduceTensorOp::AVG);

    static constexpr Window::Types kTypes{core::kElementType<InData>};

    std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* input, void* output,
                                                      void* indices, List input_lengths,
                                                      List window_lengths, List output_lengths,
                                                      List input_strides, List output_strides,
                                                      List index_strides, List window_strides,
                                                      List window_dilations, List left_pads,
                                                      List right_pads, List pooling_dims) override {
        using Kind = Window::Kind;
        using Axis = Window::Axis;
        const Kind kind = OutputIndex ? Kind::IndexedMax : kIsMax ? Kind::Max : Kind::Average;
        Window window{kTypes, kind, input, output, OutputIndex ? indices : nullptr};

        // Clients pass strides with an entry too many.
        for (List* strides : {&input_strides, &output_strides, &index_strides}) {
            if (strides->size() > InOutRank) strides->resize(InOutRank);
        }
        fill(window, &Axis::x_length, "input lengths", input_lengths, InOutRank);
        fill(window, &Axis::y_length, "output lengths", output_lengths, InOutRank);
        fill(window, &Axis::x_stride, "input strides", input_strides, InOutRank);
        fill(window, &Axis::y_stride, "output strides", output_strides, InOutRank);
        if (OutputIndex)
            fill(window, &Axis::index_stride, "index strides", index_strides, InOutRank);
        fill(window, &Axis::taps, "window lengths", window_lengths, WindowRank);
        fill(window, &Axis::step, "window strides", window_strides, WindowRank);
        fill(window, &Axis::dilation, "dilations", window_dilations, WindowRank);
        fill(window, &Axis::left_pad, "left pads", left_pads, WindowRank);
        fill(window, &Axis::right_pad, "right pads", right_pads, WindowRank);

        expect_count(window.fault, "pooling dimensions", pooling_dims, "the window's rank",
                     WindowRank);
        index_t place = 2;
        for (const index_t dim : pooling_dims) {
            expect_equal(window.fault, "a pooling dimension", dim,
                         "the spatial dimension in its place", place++);
        }
        return this->argument_for(std::move(window));
    }

  private:
    /// The last entries go to the last axes, and any before them to the batch and the channels.
    static void fill(Window& window, long_index_t Window::Axis::* member, const char* name,
                     const List& list, int size) {
        expect_count(window.fault, name, list, size == InOutRank ? "the rank" : "the window's rank",
                     size);
        for (int i = 0; i < size && window.fault.empty(); ++i) {
            window.axes[size - i <= WindowRank ? Window::kRank - (size - i) : i].*member = list[i];
        }
    }
};

template <index_t InOutRank, index_t WindowRank, class InData, class OutData, class IndexData,
          class InLayout, class OutLayout, ReduceTensorOp ReduceOpId, bool OutputIndex>
struct DeviceOperationInstanceFactory<
    DevicePoolFwd<InOutRank, WindowRank, InData, OutData, IndexData, InLayout, OutLayout,
                  ReduceOpId, OutputIndex>>
    : AdapterFactory<DevicePoolFwdAdapter<InOutRank, WindowRank, InData, OutData, IndexData,
                                          InLayout, OutLayout, ReduceOpId, OutputIndex>,
                     core::window_instances> {};

}  // namespace ck::tensor_operation::device::instance
