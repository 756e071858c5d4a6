#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// c(m, n) = c_op(sum over k of a_op(a(m, k)) b_op(b(k, n))). The tensors' strides give their
/// layouts. `a_op` and `b_op` write a ComputeA and a ComputeB, and the sum is an AccData.
template <class AData, class BData, class CData, class AccData, class AOp, class BOp, class COp,
          class ComputeA = Lossless<CData>, class ComputeB = ComputeA>
struct ReferenceGemm
    : ReferenceOperator<
          ReferenceGemm<AData, BData, CData, AccData, AOp, BOp, COp, ComputeA, ComputeB>> {
    static constexpr const char* kName = "ReferenceGemm";

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Tensor<CData>& c,
                             AOp a_op, BOp b_op, COp c_op) {
        using Matmul =
            HostMatmul<AData, BData, Tuple<>, AccData, AOp, BOp, COp, ComputeA, ComputeB>;
        return ReferenceGemm::argument_for(Matmul{{}, a, b, {}, a_op, b_op, c_op}, c);
    }
};

}  // namespace ck::tensor_operation::host
