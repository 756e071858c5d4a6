// The factory for DeviceGemmMultipleDLayernorm, with any functors that are made of steps.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_multiple_d_layernorm.hpp"

namespace ck::tensor_operation::device::instance {

template <class Data>
inline constexpr bool kIsGammaOrBetaType =
    is_same_v<Data, half_t> || is_same_v<Data, bhalf_t> || is_same_v<Data, float>;

template <class ALayout, class BLayout, class DsLayout, class HLayout, class AData, class BData,
          class DsData, class GammaData, class BetaData, class HData, class AOp, class BOp,
          class CDEOp, class HOp>
struct DeviceGemmMultipleDLayernormAdapter final
    : GemmAdapter<
          DeviceGemmMultipleDLayernorm<ALayout, BLayout, DsLayout, HLayout, AData, BData, DsData,
                                       GammaData, BetaData, HData, AOp, BOp, CDEOp, HOp>,
          ALayout, BLayout, DsLayout, HLayout, AData, BData, DsData, HData, AOp, BOp, CDEOp,
          core::NormalizingMatmul> {
    using DeviceGemmMultipleDLayernormAdapter::GemmAdapter::GemmAdapter;

    static constexpr bool kIsExpressible =
        DeviceGemmMultipleDLayernormAdapter::GemmAdapter::kIsExpressible &&
        kIsGammaOrBetaType<GammaData> && kIsGammaOrBetaType<BetaData> &&
        element_wise::kOperandsOf<HOp> == 0;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, DsData::Size()> ds, const void* gamma,
        const void* beta, void* h, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, std::array<index_t, DsData::Size()> stride_ds, index_t stride_h,
        double epsilon, AOp /*a_op*/, BOp /*b_op*/, CDEOp cde_op, HOp h_op) override {
        const core::Matmul matmul = this->matmul_for(a, b, ds, h, m, n, k, stride_a, stride_b,
                                                     stride_ds, stride_h, epilogue_of(cde_op));
        return this->argument_for({matmul, gamma, beta, core::kElementType<GammaData>,
                                   core::kElementType<BetaData>, epsilon, epilogue_of(h_op)});
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGemmMultipleDLayernorm<Parameters...>>
    : AdapterFactory<DeviceGemmMultipleDLayernormAdapter<Parameters...>,
                     core::normalizing_instances> {};

}  // namespace ck::tensor_operation::device::instance
