// The factory for DeviceNormalizationFwd, with any functor of one input that is made of steps.
#pragma once

#include "ck/library/tensor_operation_instance/reduction_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_normalization_fwd.hpp"

namespace ck::tensor_operation::device::instance {

template <class XData, class GammaData, class BetaData, class YData, class SaveData, class YOp,
          index_t Rank, index_t NumReduceDim>
struct DeviceNormalizationFwdAdapter final
    : Adapter<DeviceNormalizationFwd<XData, GammaData, BetaData, YData, SaveData, YOp, Rank,
                                     NumReduceDim>,
              core::Reduction> {
    using DeviceNormalizationFwdAdapter::Adapter::Adapter;
    using Reduction = core::Reduction;

    static constexpr bool kIsExpressible =
        kIsReduction<Rank, NumReduceDim, XData, GammaData, BetaData, YData, SaveData> &&
        element_wise::kOperandsOf<YOp> == 0;
    static constexpr Reduction::Types kTypes =
        reduction_types(Reduction::Kind::Normalize, core::ElementType::F32,
                        {{Reduction::kX, core::kElementType<XData>},
                         {Reduction::kGamma, core::kElementType<GammaData>},
                         {Reduction::kBeta, core::kElementType<BetaData>},
                         {Reduction::kY, core::kElementType<YData>},
                         {Reduction::kMean, core::kElementType<SaveData>},
                         {Reduction::kInverseDeviation, core::kElementType<SaveData>}});

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<index_t> lengths, std::vector<index_t> x_strides,
        std::vector<index_t> gamma_strides, std::vector<index_t> beta_strides,
        std::vector<index_t> y_strides, std::vector<index_t> save_mean_strides,
        std::vector<index_t> save_inv_std_strides, std::vector<index_t> reduce_dims, double epsilon,
        const void* x, const void* gamma, const void* beta, void* y, void* save_mean,
        void* save_inv_std, YOp y_op) override {
        ReductionBuilder builder(kTypes, Rank, NumReduceDim, lengths, reduce_dims);
        builder.set(Reduction::kX, x, x_strides);
        builder.set(Reduction::kGamma, gamma, gamma_strides);
        builder.set(Reduction::kBeta, beta, beta_strides);
        builder.set(Reduction::kY, y, y_strides);
        const auto save = [&](int tensor, void* data, const std::vector<index_t>& strides) {
            if (data != nullptr || !strides.empty()) builder.set_kept(tensor, data, strides);
        };
        save(Reduction::kMean, save_mean, save_mean_strides);
        save(Reduction::kInverseDeviation, save_inv_std, save_inv_std_strides);
        builder.problem.formula.epsilon = epsilon;
        builder.problem.formula.after = epilogue_of(y_op);
        return this->argument_for(std::move(builder.problem));
    }
};

template <class XData, class GammaData, class BetaData, class YData, class SaveData, class YOp,
          index_t Rank, index_t NumReduceDim>
struct DeviceOperationInstanceFactory<
    DeviceNormalizationFwd<XData, GammaData, BetaData, YData, SaveData, YOp, Rank, NumReduceDim>>
    : AdapterFactory<DeviceNormalizationFwdAdapter<XData, GammaData, BetaData, YData, SaveData, YOp,
                                                   Rank, NumReduceDim>,
                     core::reduction_instances> {};

}  // namespace ck::tensor_operation::device::instance
