#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// C = A B for complex matrices, each held as two real ones with the same stride. `c_op` runs on
/// each part of the product. `workspace` is null or holds `GetWorkspaceSize` bytes, and `k_parts`
/// is as in `DeviceGemmSplitK`. The factory's tag gives the types and the layouts.
template <class AOp, class BOp, class COp>
struct DeviceCGemm : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a_real, const void* a_imaginary, const void* b_real, const void* b_imaginary,
        void* c_real, void* c_imaginary, void* workspace, index_t m, index_t n, index_t k,
        index_t stride_a, index_t stride_b, index_t stride_c, AOp a_op, BOp b_op, COp c_op,
        index_t k_parts = 1) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;

    virtual std::size_t GetWorkspaceSize(index_t m, index_t n, index_t k, index_t stride_a,
                                         index_t stride_b, index_t stride_c) const = 0;
};

template <class... Parameters>
using DeviceCGemmPtr = std::unique_ptr<DeviceCGemm<Parameters...>>;

}  // namespace ck::tensor_operation::device
