#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// `batch_count` products as in `DeviceGemm`. A batch stride is the distance in elements from one
/// matrix to the next, and 0 shares an input among all.
template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceBatchedGemm : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, void* c, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, index_t stride_c, index_t batch_stride_a, index_t batch_stride_b,
        index_t batch_stride_c, index_t batch_count, AOp a_op, BOp b_op, COp c_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class... Parameters>
using DeviceBatchedGemmPtr = std::unique_ptr<DeviceBatchedGemm<Parameters...>>;

}  // namespace ck::tensor_operation::device
