#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// As ReferenceGemm, for a(g, m, k), b(g, k, n) and c(g, m, n). After the three data types come
/// `AccData, AOp, BOp, COp`, or the three functors alone.
template <class AData, class BData, class CData, class... Parameters>
struct ReferenceBatchedGemm;

template <class AData, class BData, class CData, class AccData, class AOp, class BOp, class COp>
struct ReferenceBatchedGemm<AData, BData, CData, AccData, AOp, BOp, COp>
    : ReferenceOperator<ReferenceBatchedGemm<AData, BData, CData, AccData, AOp, BOp, COp>> {
    static constexpr const char* kName = "ReferenceBatchedGemm";

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Tensor<CData>& c,
                             AOp a_op, BOp b_op, COp c_op) {
        using Matmul = HostMatmul<AData, BData, Tuple<>, AccData, AOp, BOp, COp>;
        return ReferenceBatchedGemm::argument_for(Matmul{{/*batch=*/1}, a, b, {}, a_op, b_op, c_op},
                                                  c);
    }
};

template <class AData, class BData, class CData, class AOp, class BOp, class COp>
struct ReferenceBatchedGemm<AData, BData, CData, AOp, BOp, COp>
    : ReferenceBatchedGemm<AData, BData, CData, AccumulatorFor<AData, BData>, AOp, BOp, COp> {};

}  // namespace ck::tensor_operation::host
