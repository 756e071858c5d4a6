#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// e(G..., M..., N...) = cde_op(sum over K... of a_op(a(G..., M..., K...)) b_op(b(G..., N...,
/// K...)), ds...). There may be no G. The strides of `e` permute the output.
template <index_t kRankG, index_t kRankM, index_t kRankN, index_t kRankK, class AData, class BData,
          class DsData, class EData, class AccData, class AOp, class BOp, class CDEOp,
          class ComputeData = Lossless<AData>>
struct ReferenceBatchedContraction
    : ReferenceOperator<
          ReferenceBatchedContraction<kRankG, kRankM, kRankN, kRankK, AData, BData, DsData, EData,
                                      AccData, AOp, BOp, CDEOp, ComputeData>> {
    static constexpr const char* kName = "ReferenceBatchedContraction";
    using Matmul =
        HostMatmul<AData, BData, DsData, AccData, AOp, BOp, CDEOp, ComputeData, ComputeData>;

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, typename Matmul::Ds ds,
                             Tensor<EData>& e, AOp a_op, BOp b_op, CDEOp cde_op) {
        const MatmulShape shape{kRankG, kRankM, kRankN, kRankK, MatmulShape::BOrder::NK};
        return ReferenceBatchedContraction::argument_for(
            Matmul{shape, a, b, ds, a_op, b_op, cde_op}, e);
    }
};

}  // namespace ck::tensor_operation::host
