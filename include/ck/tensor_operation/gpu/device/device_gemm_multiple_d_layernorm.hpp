#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// With E as in `DeviceGemmMultipleD`, and the mean and the variance taken over each of its rows,
/// H = h_op((E - mean) / sqrt(variance + epsilon) * gamma + beta). Gamma and beta are packed, with
/// length n. E is not stored, and epsilon is at least 0.
template <class ALayout, class BLayout, class DsLayout, class HLayout, class AData, class BData,
          class DsData, class GammaData, class BetaData, class HData, class AOp, class BOp,
          class CDEOp, class HOp>
struct DeviceGemmMultipleDLayernorm : BaseOperator {
    static constexpr index_t NumDTensor = DsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, NumDTensor> ds, const void* gamma,
        const void* beta, void* h, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, std::array<index_t, NumDTensor> stride_ds, index_t stride_h,
        double epsilon, AOp a_op, BOp b_op, CDEOp cde_op, HOp h_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
