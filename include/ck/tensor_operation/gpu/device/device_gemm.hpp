#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// C = c_op(A B), where A is m x k and B is k x n. Element (r, c) of a matrix is at
/// `r * stride + c` if it is row-major, and at `c * stride + r` if column-major. `AOp` and `BOp`
/// are PassThrough.
template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceGemm : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                              index_t m, index_t n, index_t k,
                                                              index_t stride_a, index_t stride_b,
                                                              index_t stride_c, AOp a_op, BOp b_op,
                                                              COp c_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
