#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_normalization.hpp"

namespace ck::tensor_operation::host {

/// y = y_op((x - mean) * inv_std * gamma + beta). Gamma and beta have x's reduced dimensions, and
/// the mean and inv_std its kept ones.
template <class XData, class GammaData, class BetaData, class YData, class SaveData,
          class ComputeData, class YOp, index_t Rank, index_t NumReduceDim>
struct ReferenceLayernorm
    : ReferenceOperator<ReferenceLayernorm<XData, GammaData, BetaData, YData, SaveData, ComputeData,
                                           YOp, Rank, NumReduceDim>> {
    static constexpr const char* kName = "ReferenceLayernorm";

    static auto MakeArgument(const Tensor<XData>& x, const Tensor<GammaData>& gamma,
                             const Tensor<BetaData>& beta, Tensor<YData>& y, Tensor<SaveData>& mean,
                             Tensor<SaveData>& inv_std, YOp y_op,
                             const std::vector<index_t>& lengths,
                             const std::vector<index_t>& reduce_dims, double epsilon) {
        const ReducedDims dims(reduce_dims);
        const HostNormalization<XData, GammaData, BetaData, YData, SaveData, ComputeData, YOp>
            problem{x,    gamma, beta,   mean, inv_std, y_op, HostTensorDescriptor(lengths),
                    dims, dims,  epsilon};
        return ReferenceLayernorm::argument_for(problem, y);
    }
};

}  // namespace ck::tensor_operation::host
