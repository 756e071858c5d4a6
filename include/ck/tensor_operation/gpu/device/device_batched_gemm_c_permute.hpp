#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// Places a batch of m x n matrices, of which number g is at g = g0 G1 + g1.
struct BatchedGemmCPermuteDesc {
    index_t G0_, G1_, M_, N_;
    index_t stride_G0_, stride_G1_, stride_M_, stride_N_;
};

/// The older form of `DeviceBatchedGemmEPermute`. The matrices of A, and of B, lie back to back.
/// The factory's tag gives the types and the layouts of A and B.
template <class AOp, class BOp, class COp>
struct DeviceBatchedGemmCPermute : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                              index_t m, index_t n, index_t k,
                                                              index_t stride_a, index_t stride_b,
                                                              BatchedGemmCPermuteDesc c_desc,
                                                              AOp a_op, BOp b_op, COp c_op,
                                                              index_t batch_count) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class... Parameters>
using DeviceBatchedGemmCPermutePtr = std::unique_ptr<DeviceBatchedGemmCPermute<Parameters...>>;

}  // namespace ck::tensor_operation::device
