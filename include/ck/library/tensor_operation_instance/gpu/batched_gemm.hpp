// The factory for DeviceBatchedGemm.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_batched_gemm.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceBatchedGemmAdapter final
    : PlainGemmAdapter<
          DeviceBatchedGemm<ALayout, BLayout, CLayout, AData, BData, CData, AOp, BOp, COp>, ALayout,
          BLayout, CLayout, AData, BData, CData, AOp, BOp, COp> {
    using DeviceBatchedGemmAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, void* c, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, index_t stride_c, index_t batch_stride_a, index_t batch_stride_b,
        index_t batch_stride_c, index_t batch_count, AOp /*a_op*/, BOp /*b_op*/,
        COp c_op) override {
        core::Matmul matmul = this->matmul_for(a, b, {}, c, m, n, k, stride_a, stride_b, {},
                                               stride_c, epilogue_of(c_op));
        matmul.batch.inner = batch_count;
        matmul.a.batch_stride.inner = batch_stride_a;
        matmul.b.batch_stride.inner = batch_stride_b;
        matmul.e.batch_stride.inner = batch_stride_c;
        return this->argument_for(matmul);
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceBatchedGemm<Parameters...>>
    : GemmFactory<DeviceBatchedGemmAdapter<Parameters...>> {};

}  // namespace ck::tensor_operation::device::instance
