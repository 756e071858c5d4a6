// The factory for DeviceElementwiseNormalization, with any functors that are made of steps.
#pragma once

#include "ck/library/tensor_operation_instance/reduction_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_elementwise_normalization.hpp"

namespace ck::tensor_operation::device::instance {

template <class DeviceOp>
struct DeviceElementwiseNormalizationAdapter;

template <class XData, class... DsData, class GammaData, class BetaData, class AccData, class YData,
          class XOp, class YOp, index_t Rank, index_t NumReduceDim>
struct DeviceElementwiseNormalizationAdapter<DeviceElementwiseNormalization<
    Tuple<XData, DsData...>, GammaData, BetaData, AccData, YData, XOp, YOp, Rank, NumReduceDim>>
    final : Adapter<DeviceElementwiseNormalization<Tuple<XData, DsData...>, GammaData, BetaData,
                                                   AccData, YData, XOp, YOp, Rank, NumReduceDim>,
                    core::Reduction> {
    using DeviceElementwiseNormalizationAdapter::Adapter::Adapter;
    using Reduction = core::Reduction;
    static constexpr int kDs = sizeof...(DsData);

    static constexpr bool kIsExpressible =
        kIsReduction<Rank, NumReduceDim, XData, DsData..., GammaData, BetaData, AccData, YData> &&
        element_wise::kOperandsOf<XOp> == kDs && element_wise::kOperandsOf<YOp> == 0;
    static constexpr Reduction::Types kTypes = [] {
        [[maybe_unused]] int d = Reduction::kD0;
        return reduction_types(Reduction::Kind::Normalize, core::kElementType<AccData>,
                               {{Reduction::kX, core::kElementType<XData>},
                                {Reduction::kGamma, core::kElementType<GammaData>},
                                {Reduction::kBeta, core::kElementType<BetaData>},
                                {Reduction::kY, core::kElementType<YData>},
                                {d++, core::kElementType<DsData>}...});
    }();

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        std::vector<index_t> lengths, std::array<std::vector<index_t>, kDs + 1> in_strides,
        std::vector<index_t> gamma_strides, std::vector<index_t> beta_strides,
        std::vector<index_t> y_strides, std::vector<index_t> reduce_dims, double epsilon,
        std::array<const void*, kDs + 1> ins, const void* gamma, const void* beta, void* y,
        XOp x_op, YOp y_op) override {
        ReductionBuilder builder(kTypes, Rank, NumReduceDim, lengths, reduce_dims);
        for (int i = 0; i <= kDs; ++i) {
            builder.set(i == 0 ? Reduction::kX : Reduction::kD0 + i - 1, ins[i], in_strides[i]);
        }
        builder.set(Reduction::kGamma, gamma, broadcast(std::move(gamma_strides)));
        builder.set(Reduction::kBeta, beta, broadcast(std::move(beta_strides)));
        builder.set(Reduction::kY, y, y_strides);
        builder.problem.formula.epsilon = epsilon;
        builder.problem.formula.before = epilogue_of(x_op);
        builder.problem.formula.after = epilogue_of(y_op);
        return this->argument_for(std::move(builder.problem));
    }

  private:
    static std::vector<index_t> broadcast(std::vector<index_t> strides) {
        while (!strides.empty() && strides.size() < Rank) strides.insert(strides.begin(), 0);
        return strides;
    }
};

template <class InsData, class GammaData, class BetaData, class AccData, class YData, class XOp,
          class YOp, index_t Rank, index_t NumReduceDim>
struct DeviceOperationInstanceFactory<DeviceElementwiseNormalization<
    InsData, GammaData, BetaData, AccData, YData, XOp, YOp, Rank, NumReduceDim>>
    : AdapterFactory<
          DeviceElementwiseNormalizationAdapter<DeviceElementwiseNormalization<
              InsData, GammaData, BetaData, AccData, YData, XOp, YOp, Rank, NumReduceDim>>,
          core::reduction_instances> {};

}  // namespace ck::tensor_operation::device::instance
