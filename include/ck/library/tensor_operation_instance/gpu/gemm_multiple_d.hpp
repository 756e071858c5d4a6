// The factories for DeviceGemmMultipleD and DeviceGemmMultipleDSplitK, with any functor that is
// made of steps. CK has a header for each epilogue; those forward to this one.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_multiple_d.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGemmMultipleDAdapter final
    : GemmAdapter<DeviceGemmMultipleD<ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData,
                                      EData, AOp, BOp, CDEOp>,
                  ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData, EData, AOp, BOp,
                  CDEOp> {
    using DeviceGemmMultipleDAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b,
                                                      std::array<const void*, DsData::Size()> ds,
                                                      void* e, index_t m, index_t n, index_t k,
                                                      index_t stride_a, index_t stride_b,
                                                      std::array<index_t, DsData::Size()> stride_ds,
                                                      index_t stride_e, AOp /*a_op*/, BOp /*b_op*/,
                                                      CDEOp cde_op) override {
        return this->argument_for(this->matmul_for(a, b, ds, e, m, n, k, stride_a, stride_b,
                                                   stride_ds, stride_e, epilogue_of(cde_op)));
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGemmMultipleD<Parameters...>>
    : GemmFactory<DeviceGemmMultipleDAdapter<Parameters...>> {};

template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGemmMultipleDSplitKAdapter final
    : GemmAdapter<DeviceGemmMultipleDSplitK<ALayout, BLayout, DsLayout, ELayout, AData, BData,
                                            DsData, EData, AOp, BOp, CDEOp>,
                  ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData, EData, AOp, BOp,
                  CDEOp> {
    using DeviceGemmMultipleDSplitKAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, DsData::Size()> ds, void* e,
        index_t m, index_t n, index_t k, index_t stride_a, index_t stride_b,
        std::array<index_t, DsData::Size()> stride_ds, index_t stride_e, index_t k_parts,
        AOp /*a_op*/, BOp /*b_op*/, CDEOp cde_op) override {
        return this->argument_for(this->matmul_for(a, b, ds, e, m, n, k, stride_a, stride_b,
                                                   stride_ds, stride_e, epilogue_of(cde_op),
                                                   k_parts));
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGemmMultipleDSplitK<Parameters...>>
    : GemmFactory<DeviceGemmMultipleDSplitKAdapter<Parameters...>> {};

}  // namespace ck::tensor_operation::device::instance
