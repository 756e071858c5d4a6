#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// E = cde_op(A B, D0, D1, ...), with sizes and strides as in `DeviceGemm`. Each D is m x n and
/// may be E itself. A stride of 0 broadcasts it: a row-major D becomes a bias of length n, and a
/// column-major D one of length m.
template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGemmMultipleD : BaseOperator {
    static constexpr index_t NumDTensor = DsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, NumDTensor> ds, void* e, index_t m,
        index_t n, index_t k, index_t stride_a, index_t stride_b,
        std::array<index_t, NumDTensor> stride_ds, index_t stride_e, AOp a_op, BOp b_op,
        CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

/// As `DeviceGemmMultipleD`, with `k_parts` as in `DeviceGemmSplitK`.
template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGemmMultipleDSplitK : BaseOperator {
    static constexpr index_t NumDTensor = DsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, NumDTensor> ds, void* e, index_t m,
        index_t n, index_t k, index_t stride_a, index_t stride_b,
        std::array<index_t, NumDTensor> stride_ds, index_t stride_e, index_t k_parts, AOp a_op,
        BOp b_op, CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
