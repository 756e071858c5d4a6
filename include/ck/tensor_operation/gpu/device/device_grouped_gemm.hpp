#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// The sizes and strides of one group. `stride_C_` is E's, and `stride_Ds_` has one for each D.
struct GemmDesc {
    index_t M_, N_, K_;
    index_t stride_A_, stride_B_, stride_C_;
    std::vector<index_t> stride_Ds_{};
};

/// Products as in `DeviceGemmMultipleD`, each of its own size, in one launch. Every list has an
/// entry for each group, but with no Ds `dss` may be empty. The lists are copied, and not changed.
/// A group whose M or N is 0 is skipped, and its pointers may be null.
template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGroupedGemm : BaseOperator {
    static constexpr index_t NumDTensor = DsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<const void*>& as, std::vector<const void*>& bs,
        std::vector<std::array<const void*, NumDTensor>>& dss, std::vector<void*>& es,
        std::vector<GemmDesc>& descs, AOp a_op, BOp b_op, CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
