#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// E[m..., n...] = cde_op(sum over k... of A[m..., k...] B[n..., k...], D0[m..., n...], ...).
/// Lengths and strides are listed in those orders, so B lists N before K. A dimension has one
/// length in every tensor that has it. A and B are rounded to `ComputeData` before they are
/// multiplied, unless that is the default.
template <index_t NumDimM, index_t NumDimN, index_t NumDimK, class AData, class BData, class DsData,
          class EData, class AOp, class BOp, class CDEOp, class ComputeData = AData>
struct DeviceContractionMultipleD : BaseOperator {
    static constexpr index_t NumDTensor = DsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, NumDTensor> ds, void* e,
        const std::vector<index_t>& a_lengths, const std::vector<index_t>& a_strides,
        const std::vector<index_t>& b_lengths, const std::vector<index_t>& b_strides,
        const std::array<std::vector<index_t>, NumDTensor>& ds_lengths,
        const std::array<std::vector<index_t>, NumDTensor>& ds_strides,
        const std::vector<index_t>& e_lengths, const std::vector<index_t>& e_strides, AOp a_op,
        BOp b_op, CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
