#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device {

/// Layernorm and groupnorm: y = y_op((x - mean) * inv_std * gamma + beta), where inv_std is
/// 1 / sqrt(variance + epsilon) over `reduce_dims`, which count from 0.
///
/// x, gamma, beta and y have a stride for each of the `Rank` lengths, so those of gamma and beta
/// are usually 0 along the kept dimensions. The saved mean and inv_std have a stride for each kept
/// dimension. Either may be null, and then its list may be empty.
template <class XData, class GammaData, class BetaData, class YData, class SaveData, class YOp,
          index_t Rank, index_t NumReduceDim>
struct DeviceNormalizationFwd : BaseOperator {
    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<index_t> lengths, std::vector<index_t> x_strides,
        std::vector<index_t> gamma_strides, std::vector<index_t> beta_strides,
        std::vector<index_t> y_strides, std::vector<index_t> save_mean_strides,
        std::vector<index_t> save_inv_std_strides, std::vector<index_t> reduce_dims, double epsilon,
        const void* x, const void* gamma, const void* beta, void* y, void* save_mean,
        void* save_inv_std, YOp y_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class XData, class GammaData, class BetaData, class YData, class SaveData, class YOp,
          index_t Rank, index_t NumReduceDim>
using DeviceNormalizationFwdPtr = std::unique_ptr<
    DeviceNormalizationFwd<XData, GammaData, BetaData, YData, SaveData, YOp, Rank, NumReduceDim>>;

}  // namespace ck::tensor_operation::device
