#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// Places an m x n matrix whose row is (m0 M1 + m1) M2 + m2 and whose column is n0 N1 + n1.
struct DEGridDesc_M0_M1_M2_N0_N1 {
    index_t M0_, M1_, M2_, N0_, N1_;
    index_t stride_M0_, stride_M1_, stride_M2_, stride_N0_, stride_N1_;
};

/// E = cde_op(A B, D), where D and E each have five dimensions of the same lengths and any strides.
/// The lengths' products must be m and n, and M strides of 0 make D a bias. A and B are as in
/// `DeviceGemm`, and the factory's tag gives their types and layouts.
template <class AOp, class BOp, class CDEOp>
struct DeviceGemmBiasCPermute : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, const void* d, void* e, index_t m, index_t n, index_t k,
        index_t stride_a, index_t stride_b, DEGridDesc_M0_M1_M2_N0_N1 d_desc,
        DEGridDesc_M0_M1_M2_N0_N1 e_desc, AOp a_op, BOp b_op, CDEOp cde_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

}  // namespace ck::tensor_operation::device
