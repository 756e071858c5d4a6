#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// Places a batch of m x n matrices, of which number g is at g = g0 G1 + g1.
struct BatchedGemmEPermuteDesc {
    index_t G0_, G1_, M_, N_;
    index_t stride_G0_, stride_G1_, stride_M_, stride_N_;
};

/// As `DeviceBatchedGemm`, with an output of four dimensions. `e_desc` alone places it, so
/// `DELayout` has no effect. Its M and N must be m and n, and G0 G1 must be `batch_count`.
template <class ALayout, class BLayout, class DELayout, class AData, class BData, class EData,
          class AOp, class BOp, class CDEOp>
struct DeviceBatchedGemmEPermute : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, void* e, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, index_t batch_stride_a, index_t batch_stride_b,
        BatchedGemmEPermuteDesc e_desc, index_t batch_count, AOp a_op, BOp b_op, CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
