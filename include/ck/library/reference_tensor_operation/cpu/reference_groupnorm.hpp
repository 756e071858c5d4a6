#pragma once

#include "ck/library/reference_tensor_operation/cpu/host_normalization.hpp"

namespace ck::tensor_operation::host {

/// y = y_op((x - mean) * inv_std * gamma + beta). x and y are (N, H, W, G, C), gamma and beta are
/// (G, C), and the mean and inv_std are (N, G).
template <class XData, class GammaData, class BetaData, class YData, class SaveData,
          class ComputeData, class YOp>
struct ReferenceGroupnorm
    : ReferenceOperator<
          ReferenceGroupnorm<XData, GammaData, BetaData, YData, SaveData, ComputeData, YOp>> {
    static constexpr const char* kName = "ReferenceGroupnorm";

    static auto MakeArgument(const Tensor<XData>& x, const Tensor<GammaData>& gamma,
                             const Tensor<BetaData>& beta, Tensor<YData>& y, Tensor<SaveData>& mean,
                             Tensor<SaveData>& inv_std, YOp y_op,
                             const std::vector<index_t>& lengths, double epsilon) {
        const ReducedDims dims(std::array{1, 2, 4});
        const ReducedDims channels(std::array{3, 4});
        const HostNormalization<XData, GammaData, BetaData, YData, SaveData, ComputeData, YOp>
            problem{x,    gamma,    beta,   mean, inv_std, y_op, HostTensorDescriptor(lengths),
                    dims, channels, epsilon};
        return ReferenceGroupnorm::argument_for(problem, y);
    }
};

}  // namespace ck::tensor_operation::host
