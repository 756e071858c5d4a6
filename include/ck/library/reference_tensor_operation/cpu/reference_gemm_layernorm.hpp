#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_matmul.hpp"
#include "ck/library/reference_tensor_operation/cpu/host_rows.hpp"

namespace ck::tensor_operation::host {

/// With e what ReferenceGemmMultipleD gives before it rounds, and the statistics of its row m,
/// h(m, n) = h_op((e(m, n) - mean) / sqrt(variance + epsilon) * gamma(n) + beta(n)).
template <class AData, class BData, class DsData, class GammaData, class BetaData, class HData,
          class AccData, class AOp, class BOp, class CDEOp, class HOp>
struct ReferenceGemmLayernorm
    : ReferenceOperator<ReferenceGemmLayernorm<AData, BData, DsData, GammaData, BetaData, HData,
                                               AccData, AOp, BOp, CDEOp, HOp>> {
    static constexpr const char* kName = "ReferenceGemmLayernorm";
    using Matmul = HostMatmul<AData, BData, DsData, AccData, AOp, BOp, CDEOp>;

    static auto MakeArgument(const Tensor<AData>& a, const Tensor<BData>& b, typename Matmul::Ds ds,
                             const Tensor<GammaData>& gamma, const Tensor<BetaData>& beta,
                             Tensor<HData>& h, double epsilon, AOp a_op, BOp b_op, CDEOp cde_op,
                             HOp h_op) {
        const Matmul matmul{{}, a, b, ds, a_op, b_op, cde_op};
        return ReferenceGemmLayernorm::argument_for(Problem{matmul, gamma, beta, epsilon, h_op}, h);
    }

  private:
    using Real = element_wise::RealFor<AccData>;

    struct Problem {
        Matmul matmul;
        const Tensor<GammaData>& gamma;
        const Tensor<BetaData>& beta;
        double epsilon;
        HOp h_op;

        std::string refusal(const Tensor<HData>& h) const {
            if (std::string reason = matmul.refusal(h); !reason.empty()) return reason;
            const HostTensorDescriptor row({h.GetLengths()[1]});
            return first_refusal({refuse_unlike("gamma", gamma.mDesc, "a row of H", row),
                                  refuse_unlike("beta", beta.mDesc, "a row of H", row)});
        }

        void compute(Tensor<HData>& h) const {
            Tensor<Real> e(h.GetLengths());
            matmul.compute(e);
            const std::size_t n = h.GetLengths()[1];
            for (std::size_t row = 0; row < h.GetLengths()[0]; ++row) {
                const Real* values = e.data() + row * n;
                const auto [mean, variance] = MeanAndVariance({values, values + n});
                for (std::size_t column = 0; column < n; ++column) {
                    Real normalized{};
                    element_wise::NormalizeInInfer{epsilon}(normalized, values[column], mean,
                                                            variance, gamma(column), beta(column));
                    h_op(h(row, column), normalized);
                }
            }
        }
    };
};

}  // namespace ck::tensor_operation::host
