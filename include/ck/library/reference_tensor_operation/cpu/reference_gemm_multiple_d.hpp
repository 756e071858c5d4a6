#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::host {

/// The Ds come in one array, so all have the first one's type. With no Ds, any type serves.
template <class DsData>
struct FirstOf {
    using Type = float;
};
template <class First, class... Rest>
struct FirstOf<Tuple<First, Rest...>> {
    using Type = First;
};

/// As ReferenceGemm, with c(m, n) = cde_op(sum, ds[0](m, n), ds[1](m, n), ...).
template <class AData, class BData, class DsData, class CData, class AccData, class AOp, class BOp,
          class CDEOp, class ComputeA = AData, class ComputeB = ComputeA>
struct ReferenceGemmMultipleD
    : ReferenceOperator<HostMatmul<AData, BData, typename FirstOf<DsData>::Type, DsData::Size(),
                                   CData, AccData, AOp, BOp, CDEOp, ComputeA, ComputeB>> {
    using typename ReferenceGemmMultipleD::ReferenceOperator::Argument;
    using Ds = typename Argument::Ds;

    /// The argument refers to `ds`, as it does to the other tensors.
    static Argument MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, const Ds& ds,
                                 Tensor<CData>& c, AOp a_op, BOp b_op, CDEOp cde_op) {
        const std::shared_ptr<const Ds> borrowed(&ds, [](const Ds* /*not_ours*/) {});
        return {a, b, borrowed, c, a_op, b_op, cde_op};
    }

    /// The argument keeps a temporary `ds`, such as `{d0, d1}`.
    static Argument MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Ds&& ds,
                                 Tensor<CData>& c, AOp a_op, BOp b_op, CDEOp cde_op) {
        return {a, b, std::make_shared<const Ds>(std::move(ds)), c, a_op, b_op, cde_op};
    }
};

}  // namespace ck::tensor_operation::host
