#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// As `DeviceGemm`. `k_parts` must be at least 1, and changes neither the result nor the speed:
/// each kernel splits K by itself where that pays. A and B are rounded to `ComputeData` before they
/// are multiplied, unless that is the default: a narrow output does not narrow the inputs.
template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp, class ComputeData = CData>
struct DeviceGemmSplitK : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                              index_t m, index_t n, index_t k,
                                                              index_t stride_a, index_t stride_b,
                                                              index_t stride_c, AOp a_op, BOp b_op,
                                                              COp c_op, index_t k_parts) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class... Parameters>
using DeviceGemmSplitKPtr = std::unique_ptr<DeviceGemmSplitK<Parameters...>>;

}  // namespace ck::tensor_operation::device
