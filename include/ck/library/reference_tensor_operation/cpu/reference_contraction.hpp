#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// c(M..., N...) = sum over K... of a_op(a(M..., K...)) b_op(b(N..., K...)), for any ranks. The
/// functors write a ComputeData.
template <index_t kRankM, index_t kRankN, index_t kRankK, class AData, class BData, class CData,
          class AccData, class ComputeData, class AOp, class BOp>
struct ReferenceContraction_M2_N2_K2
    : ReferenceOperator<ReferenceContraction_M2_N2_K2<kRankM, kRankN, kRankK, AData, BData, CData,
                                                      AccData, ComputeData, AOp, BOp>> {
    static constexpr const char* kName = "ReferenceContraction_M2_N2_K2";

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Tensor<CData>& c,
                             AOp a_op, BOp b_op) {
        using Matmul = HostMatmul<AData, BData, Tuple<>, AccData, AOp, BOp,
                                  element_wise::PassThrough, ComputeData, ComputeData>;
        const MatmulShape shape{0, kRankM, kRankN, kRankK, MatmulShape::BOrder::NK};
        return ReferenceContraction_M2_N2_K2::argument_for(Matmul{shape, a, b, {}, a_op, b_op, {}},
                                                           c);
    }
};

}  // namespace ck::tensor_operation::host
