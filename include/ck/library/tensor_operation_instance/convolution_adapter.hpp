// What the adapters of CK's convolution interfaces share: their template parameters and arguments
// become a `core::Convolution`.
#pragma once

#include "ck/core/convolution.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/matmul_parameters.hpp"
#include "ck/library/utility/element_range.hpp"
#include "ck/tensor_operation/gpu/device/device_grouped_conv_fwd_multiple_abd.hpp"
#include "ck/tensor_operation/gpu/element/combined_element_wise_operation.hpp"

namespace ck::tensor_operation::device::instance {

using ConvDirection = core::Convolution::Direction;
using ConvInput = core::Convolution::Tensor<const void*>;
using ConvAxes = std::array<core::Convolution::Axis, core::Convolution::kSpatialRank>;

/// The lists have three leading dimensions, and then the last spatial ones.
template <class Pointer, class List>
core::Convolution::Tensor<Pointer> conv_tensor(Pointer data, const List& lengths,
                                               const List& strides) {
    using core::Convolution;
    Convolution::Tensor<Pointer> tensor{data};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const std::size_t place =
            i < Convolution::kDepth ? i : Convolution::kRank - (lengths.size() - i);
        tensor.lengths[place] = lengths[i];
        tensor.strides[place] = strides[i];
    }
    return tensor;
}

template <std::size_t kCount, class Lists>
std::array<ConvInput, kCount> conv_tensors(const std::array<const void*, kCount>& data,
                                           const Lists& lengths, const Lists& strides) {
    std::array<ConvInput, kCount> tensors{};
    for (std::size_t i = 0; i != kCount; ++i)
        tensors[i] = conv_tensor(data[i], lengths[i], strides[i]);
    return tensors;
}

/// The lists are those of the last axes.
template <class List>
ConvAxes conv_axes(const List& steps, const List& dilations, const List& left_pads,
                   const List& right_pads) {
    ConvAxes axes{};
    for (std::size_t i = 0; i < steps.size(); ++i)
        axes[axes.size() - steps.size() + i] = {steps[i], dilations[i], left_pads[i],
                                                right_pads[i]};
    return axes;
}

template <class Layout>
inline constexpr bool kIsConvLayout = std::is_base_of_v<tensor_layout::BaseTensorLayout, Layout> &&
                                      !element_wise::kIsOneOf<Layout, tensor_layout::gemm::RowMajor,
                                                              tensor_layout::gemm::ColumnMajor>;

/// Whether a grouped interface's tags make sense. The strides say the rest.
template <class DsLayout, class DsData, class... Layouts>
inline constexpr bool kAreConvLayouts = false;
template <class... DLayouts, class DsData, class... Layouts>
inline constexpr bool kAreConvLayouts<Tuple<DLayouts...>, DsData, Layouts...> =
    sizeof...(DLayouts) == DsData::Size() && (kIsConvLayout<DLayouts> && ...) &&
    (kIsConvLayout<Layouts> && ...);

/// A or B: its type or `Tuple` of types, its functor, and its compute type or `void`.
template <class Data, class Functor, class Compute = void>
struct ConvFactor : FactorTensors<Data> {
    using Op = Functor;

    static constexpr core::ElementType kNamed = core::kElementType<Compute>;
    /// A wider type changes only what a functor has computed, and would cost the faster kernels.
    static constexpr bool kIsIdle =
        is_same_v<Op, element_wise::PassThrough> &&
        core::holds(kNamed, core::kElementType<typename ConvFactor::First>);
    static constexpr core::ElementType kCompute = kIsIdle ? core::ElementType::Other : kNamed;
    static constexpr bool kIsExpressible =
        ConvFactor::kHaveOneType && element_wise::kOperandsOf<Op> == ConvFactor::kCount - 1 &&
        (std::is_void_v<Compute> || kNamed != core::ElementType::Other);
};

/// B's compute type defaults to A's, so it asks for nothing only where that is a default too.
template <class BCompute, class ACompute, class ADefault>
using UnlessBothDefault =
    std::conditional_t<is_same_v<ACompute, ADefault>, UnlessDefault<BCompute, ACompute>, BCompute>;

template <class DeviceOp, ConvDirection kDirection, index_t NDimSpatial, bool kTakesLayouts,
          class A, class B, class DsData, class EData, class CDEOp>
class ConvolutionAdapter : public Adapter<DeviceOp, core::Convolution> {
    using Parameters =
        MatmulParameters<typename A::First, typename B::First, DsData, EData,
                         element_wise::PassThrough, element_wise::PassThrough, CDEOp, void>;

    static constexpr core::MatmulTypes with_compute_types(core::MatmulTypes types) {
        types.compute_a = A::kCompute;
        types.compute_b = B::kCompute;
        return types;
    }

  public:
    using Adapter<DeviceOp, core::Convolution>::Adapter;

    static constexpr bool kIsExpressible =
        NDimSpatial >= 1 && NDimSpatial <= core::Convolution::kSpatialRank && kTakesLayouts &&
        A::kIsExpressible && B::kIsExpressible && Parameters::kIsExpressible;

    static constexpr core::Convolution::Types kTypes{kDirection,
                                                     with_compute_types(Parameters::kTypes)};

  protected:
    static core::Convolution convolution_for(const ConvInput& a, const ConvInput& b,
                                             const std::array<ConvInput, Parameters::kDs>& ds,
                                             const core::Convolution::Tensor<void*>& e,
                                             const ConvAxes& axes, const typename A::Op& a_op,
                                             const typename B::Op& b_op, const CDEOp& cde_op,
                                             index_t k_parts = 1) {
        core::Convolution problem{kTypes, a, b};
        std::copy(ds.begin(), ds.end(), problem.ds);
        problem.e = e;
        std::copy(axes.begin(), axes.end(), problem.axes);
        problem.prologues[0].steps = epilogue_of(a_op);
        problem.prologues[1].steps = epilogue_of(b_op);
        problem.epilogue = epilogue_of(cde_op);
        problem.k_parts = k_parts;
        return problem;
    }
};

template <class Op>
using ConvolutionFactory = AdapterFactory<Op, core::convolution_instances>;

}  // namespace ck::tensor_operation::device::instance
