// The ungrouped interfaces give sizes but no strides: their tensors are packed, with channels last.
#pragma once

#include "ck/library/tensor_operation_instance/convolution_adapter.hpp"

namespace ck::tensor_operation::device::instance {

template <index_t NDimSpatial, class InLayout, class WeiLayout, class OutLayout>
constexpr bool are_channels_last() {
    namespace tag = tensor_layout::convolution;
    using Given = Tuple<InLayout, WeiLayout, OutLayout>;
    return (NDimSpatial == 1 && is_same_v<Given, Tuple<tag::NWC, tag::KXC, tag::NWK>>) ||
           (NDimSpatial == 2 && is_same_v<Given, Tuple<tag::NHWC, tag::KYXC, tag::NHWK>>) ||
           (NDimSpatial == 3 && is_same_v<Given, Tuple<tag::NDHWC, tag::KZYXC, tag::NDHWK>>);
}

/// Describes an ungrouped convolution's tensors. If a list has the wrong size, there is a fault and
/// nothing else means anything.
class UngroupedSizes {
  public:
    using List = std::vector<index_t>;

    UngroupedSizes(index_t spatial_rank, index_t n, index_t k, index_t c, const List& input_lengths,
                   const List& filter_lengths, const List& output_lengths, const List& steps,
                   const List& dilations, const List& left_pads, const List& right_pads) {
        const auto expect_spatial = [&](const char* entries, const List& list) {
            expect_count(fault_, entries, list, "the number of spatial dimensions", spatial_rank);
        };
        expect_spatial("input lengths", input_lengths);
        expect_spatial("filter lengths", filter_lengths);
        expect_spatial("output lengths", output_lengths);
        expect_spatial("convolution strides", steps);
        expect_spatial("dilations", dilations);
        expect_spatial("left pads", left_pads);
        expect_spatial("right pads", right_pads);
        if (!fault_.empty()) return;
        input_ = packed(n, c, input_lengths);
        weights_ = packed(k, c, filter_lengths);
        output_ = packed(n, k, output_lengths);
        bias_ = packed(1, k, {});
        axes_ = conv_axes(steps, dilations, left_pads, right_pads);
    }

    template <class Pointer>
    auto input(Pointer data) const {
        return conv_tensor(data, input_.lengths, input_.strides);
    }
    ConvInput weights(const void* data) const {
        return conv_tensor(data, weights_.lengths, weights_.strides);
    }
    template <class Pointer>
    auto output(Pointer data) const {
        return conv_tensor(data, output_.lengths, output_.strides);
    }
    ConvInput bias(const void* data) const {
        return conv_tensor(data, bias_.lengths, bias_.strides);
    }
    const ConvAxes& axes() const { return axes_; }

    core::Convolution with_fault(core::Convolution problem) const {
        problem.fault = fault_;
        return problem;
    }

  private:
    using Convolution = core::Convolution;

    struct Shape {
        std::array<long_index_t, Convolution::kRank> lengths;
        std::array<long_index_t, Convolution::kRank> strides;
    };

    static Shape packed(index_t items, index_t channels, const List& spatial) {
        Shape shape{{1, items, channels, 1, 1, 1}, {}};
        std::copy_backward(spatial.begin(), spatial.end(), shape.lengths.end());
        long_index_t stride = 1;
        for (const int dimension :
             {Convolution::kChannel, Convolution::kWidth, Convolution::kHeight, Convolution::kDepth,
              Convolution::kItem}) {
            shape.strides[dimension] = stride;
            stride = saturating_product(stride, shape.lengths[dimension]);
        }
        return shape;
    }

    Shape input_{};
    Shape weights_{};
    Shape output_{};
    Shape bias_{};
    ConvAxes axes_{};
    std::string fault_;
};

}  // namespace ck::tensor_operation::device::instance
