#pragma once

#include "ck/tensor_operation/gpu/device/conv_lists.hpp"
#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// The tensors that make one factor of a convolution: one of type `Data`, or a `Tuple` of them.
template <class Data>
struct FactorTensors {
    using First = Data;
    using Pointers = const void*;
    static constexpr index_t kCount = 1;
    static constexpr bool kHaveOneType = true;
};

template <class Data, class... Rest>
struct FactorTensors<Tuple<Data, Rest...>> {
    using First = Data;
    static constexpr index_t kCount = 1 + sizeof...(Rest);
    using Pointers = const std::array<const void*, kCount>&;
    static constexpr bool kHaveOneType = (is_same_v<Data, Rest> && ...);
};

/// E = cde_op(a_op(A) * b_op(B), D0, D1, ...): the grouped convolution of an input A with weights
/// B. conv_lists.hpp gives the order of each list. The strides say where the elements lie, so the
/// layouts change nothing. A D may be E itself. Each of its lengths is E's or 1, and a length of 1
/// or a stride of 0 repeats it.
///
/// If `AData` is a `Tuple`, its tensors share their lengths and strides, and `a_op` makes one value
/// of theirs; so for `BData`. A and B are rounded to their compute types before they are
/// multiplied, unless those are the defaults.
template <index_t NDimSpatial, class ALayout, class BLayout, class DsLayout, class ELayout,
          class AData, class BData, class DsData, class EData, class AOp, class BOp, class CDEOp,
          class ACompute = typename FactorTensors<AData>::First, class BCompute = ACompute>
struct DeviceGroupedConvFwdMultipleABD : BaseOperator {
    static constexpr index_t NumATensor = FactorTensors<AData>::kCount;
    static constexpr index_t NumBTensor = FactorTensors<BData>::kCount;
    static constexpr index_t NumDTensor = DsData::Size();

    using APointers = typename FactorTensors<AData>::Pointers;
    using BPointers = typename FactorTensors<BData>::Pointers;
    using List = ConvTensorList<NDimSpatial>;
    using Lists = ConvTensorLists<NDimSpatial, NumDTensor>;
    using WindowList = ConvWindowList<NDimSpatial>;
    using LongList = ConvTensorList<NDimSpatial, long_index_t>;
    using LongLists = ConvTensorLists<NDimSpatial, NumDTensor, long_index_t>;
    using LongWindowList = ConvWindowList<NDimSpatial, long_index_t>;

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        APointers a, BPointers b, const std::array<const void*, NumDTensor>& ds, void* e,
        const LongList& a_lengths, const LongList& a_strides, const LongList& b_lengths,
        const LongList& b_strides, const LongLists& ds_lengths, const LongLists& ds_strides,
        const LongList& e_lengths, const LongList& e_strides, const LongWindowList& steps,
        const LongWindowList& dilations, const LongWindowList& left_pads,
        const LongWindowList& right_pads, const AOp& a_op, const BOp& b_op,
        const CDEOp& cde_op) = 0;

    /// A template, so that a call whose lists are all in braces is not ambiguous.
    template <class = void>
    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        APointers a, BPointers b, const std::array<const void*, NumDTensor>& ds, void* e,
        const List& a_lengths, const List& a_strides, const List& b_lengths, const List& b_strides,
        const Lists& ds_lengths, const Lists& ds_strides, const List& e_lengths,
        const List& e_strides, const WindowList& steps, const WindowList& dilations,
        const WindowList& left_pads, const WindowList& right_pads, const AOp& a_op, const BOp& b_op,
        const CDEOp& cde_op) {
        return MakeArgumentPointer(a, b, ds, e, widened(a_lengths), widened(a_strides),
                                   widened(b_lengths), widened(b_strides), widened(ds_lengths),
                                   widened(ds_strides), widened(e_lengths), widened(e_strides),
                                   widened(steps), widened(dilations), widened(left_pads),
                                   widened(right_pads), a_op, b_op, cde_op);
    }

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;

  private:
    template <class Entry, std::size_t kSize>
    static auto widened(const std::array<Entry, kSize>& list) {
        constexpr bool kIsNested = is_same_v<Entry, List>;
        std::array<std::conditional_t<kIsNested, LongList, long_index_t>, kSize> wide{};
        auto* next = wide.data();
        for (const Entry& entry : list) {
            if constexpr (kIsNested) {
                *next++ = widened(entry);
            } else {
                *next++ = entry;
            }
        }
        return wide;
    }
};

}  // namespace ck::tensor_operation::device
