#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// As `DeviceGemm`. `stream_k_blocks` is ignored: each kernel shares out K by itself.
template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceGemmStreamK : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                              index_t m, index_t n, index_t k,
                                                              index_t stride_a, index_t stride_b,
                                                              index_t stride_c, AOp a_op, BOp b_op,
                                                              COp c_op,
                                                              index_t stream_k_blocks = 0) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class... Parameters>
using DeviceGemmStreamKPtr = std::unique_ptr<DeviceGemmStreamK<Parameters...>>;

}  // namespace ck::tensor_operation::device
