#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// c(m, n) = c_op(sum over k of a_op(a(m, k)) b_op(b(k, n))). The tensors' strides give their
/// layouts. `a_op` and `b_op` write a ComputeA and a ComputeB, and the sum is an AccData.
template <class AData, class BData, class CData, class AccData, class AOp, class BOp, class COp,
          class ComputeA = CData, class ComputeB = ComputeA>
struct ReferenceGemm
    : ReferenceOperator<
          HostMatmul<AData, BData, CData, 0, CData, AccData, AOp, BOp, COp, ComputeA, ComputeB>> {
    using typename ReferenceGemm::ReferenceOperator::Argument;

    static Argument MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Tensor<CData>& c,
                                 AOp a_op, BOp b_op, COp c_op) {
        return {a, b, nullptr, c, a_op, b_op, c_op};
    }
};

}  // namespace ck::tensor_operation::host
