#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

/// Ds of one type come in an array of tensors, as in CK, and others in a tuple of references.
template <class DsData>
struct DsContainer {
    using Type = std::array<Tensor<float>, 0>;
};
template <class First, class... Rest>
struct DsContainer<Tuple<First, Rest...>> {
    using Type = std::conditional_t<(is_same_v<First, Rest> && ...),
                                    std::array<Tensor<First>, 1 + sizeof...(Rest)>,
                                    std::tuple<const Tensor<First>&, const Tensor<Rest>&...>>;
};

/// As ReferenceGemm, with c(m, n) = cde_op(sum, ds[0](m, n), ds[1](m, n), ...).
template <class AData, class BData, class DsData, class CData, class AccData, class AOp, class BOp,
          class CDEOp, class ComputeA = Lossless<AData>, class ComputeB = ComputeA>
struct ReferenceGemmMultipleD
    : ReferenceOperator<ReferenceGemmMultipleD<AData, BData, DsData, CData, AccData, AOp, BOp,
                                               CDEOp, ComputeA, ComputeB>> {
    static constexpr const char* kName = "ReferenceGemmMultipleD";
    using Ds = typename DsContainer<DsData>::Type;

    /// The argument refers to `ds`, as it does to the other tensors.
    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, const Ds& ds,
                             Tensor<CData>& c, AOp a_op, BOp b_op, CDEOp cde_op) {
        using Matmul =
            HostMatmul<AData, BData, DsData, AccData, AOp, BOp, CDEOp, ComputeA, ComputeB>;
        const auto each_d = std::apply([](const auto&... d) { return std::tie(d...); }, ds);
        return ReferenceGemmMultipleD::argument_for(Matmul{{}, a, b, each_d, a_op, b_op, cde_op},
                                                    c);
    }

    /// The argument keeps a temporary array, such as `{d0, d1}`.
    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, Ds&& ds,
                             Tensor<CData>& c, AOp a_op, BOp b_op, CDEOp cde_op) {
        const auto kept = std::make_shared<const Ds>(std::move(ds));
        auto argument = MakeArgument(a, b, *kept, c, a_op, b_op, cde_op);
        argument.compute = [kept, compute = argument.compute] { compute(); };
        return argument;
    }
};

}  // namespace ck::tensor_operation::host
