// The factory for DeviceGemmV2.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_v2.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceGemmV2Adapter final
    : PlainGemmAdapter<DeviceGemmV2<ALayout, BLayout, CLayout, AData, BData, CData, AOp, BOp, COp>,
                       ALayout, BLayout, CLayout, AData, BData, CData, AOp, BOp, COp> {
    using DeviceGemmV2Adapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                      index_t m, index_t n, index_t k,
                                                      index_t stride_a, index_t stride_b,
                                                      index_t stride_c, index_t k_parts,
                                                      AOp /*a_op*/, BOp /*b_op*/,
                                                      COp c_op) override {
        return this->argument_for(this->matmul_for(a, b, {}, c, m, n, k, stride_a, stride_b, {},
                                                   stride_c, epilogue_of(c_op), k_parts));
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGemmV2<Parameters...>>
    : GemmFactory<DeviceGemmV2Adapter<Parameters...>> {};

}  // namespace ck::tensor_operation::device::instance
