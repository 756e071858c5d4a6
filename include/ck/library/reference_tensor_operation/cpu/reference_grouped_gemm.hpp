#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"

namespace ck::tensor_operation::host {

template <class AData, class BData, class DsData, class EData, class AccData, class AOp, class BOp,
          class CDEOp>
struct ReferenceGroupedGemm;

/// As ReferenceGemmMultipleD, for each group. A, B, each D and E are lists with a tensor a group.
template <class AData, class BData, class... DDatas, class EData, class AccData, class AOp,
          class BOp, class CDEOp>
struct ReferenceGroupedGemm<AData, BData, Tuple<DDatas...>, EData, AccData, AOp, BOp, CDEOp>
    : ReferenceOperator<
          ReferenceGroupedGemm<AData, BData, Tuple<DDatas...>, EData, AccData, AOp, BOp, CDEOp>> {
    static constexpr const char* kName = "ReferenceGroupedGemm";
    template <class T>
    using List = std::vector<Tensor<T>>;
    /// Written as `{d0s, d1s}`.
    using DLists = std::tuple<const List<DDatas>&...>;

    static auto MakeArgument(const List<AData>& as, const List<BData>& bs, DLists ds,
                             List<EData>& es, AOp a_op, BOp b_op, CDEOp cde_op) {
        return ReferenceGroupedGemm::argument_for(Problem{as, bs, ds, a_op, b_op, cde_op}, es);
    }

  private:
    struct Problem {
        const List<AData>& as;
        const List<BData>& bs;
        DLists ds;
        AOp a_op;
        BOp b_op;
        CDEOp cde_op;

        auto group(std::size_t index) const {
            using Matmul = HostMatmul<AData, BData, Tuple<DDatas...>, AccData, AOp, BOp, CDEOp>;
            const auto pick = [&](const List<DDatas>&... d) { return std::tie(d[index]...); };
            return Matmul{{}, as[index], bs[index], std::apply(pick, ds), a_op, b_op, cde_op};
        }

        std::string refusal(const List<EData>& es) const {
            const auto sizes = [&](const List<DDatas>&... d) {
                return std::array{as.size(), bs.size(), d.size()...};
            };
            for (const std::size_t size : std::apply(sizes, ds)) {
                if (size == es.size()) continue;
                return "a list of inputs has " + std::to_string(size) + " groups, but E has " +
                       std::to_string(es.size());
            }
            for (std::size_t index = 0; index < es.size(); ++index) {
                const std::string reason = group(index).refusal(es[index]);
                if (!reason.empty()) return "in group " + std::to_string(index) + ", " + reason;
            }
            return "";
        }

        void compute(List<EData>& es) const {
            for (std::size_t index = 0; index < es.size(); ++index) group(index).compute(es[index]);
        }
    };
};

}  // namespace ck::tensor_operation::host
