#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::device {

/// As `DeviceNormalizationFwd`, of x = x_op(ins...), which is not rounded. If gamma or beta has too
/// few strides, they are those of the last dimensions.
template <class InsData, class GammaData, class BetaData, class AccData, class YData, class XOp,
          class YOp, index_t Rank, index_t NumReduceDim>
struct DeviceElementwiseNormalization : BaseOperator {
    static constexpr index_t NumInput = InsData::Size();

    virtual std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<index_t> lengths, std::array<std::vector<index_t>, NumInput> in_strides,
        std::vector<index_t> gamma_strides, std::vector<index_t> beta_strides,
        std::vector<index_t> y_strides, std::vector<index_t> reduce_dims, double epsilon,
        std::array<const void*, NumInput> ins, const void* gamma, const void* beta, void* y,
        XOp x_op, YOp y_op) = 0;

    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

template <class InsData, class GammaData, class BetaData, class AccData, class YData, class XOp,
          class YOp, index_t Rank, index_t NumReduceDim>
using DeviceElementwiseNormalizationPtr =
    std::unique_ptr<DeviceElementwiseNormalization<InsData, GammaData, BetaData, AccData, YData,
                                                   XOp, YOp, Rank, NumReduceDim>>;

}  // namespace ck::tensor_operation::device
