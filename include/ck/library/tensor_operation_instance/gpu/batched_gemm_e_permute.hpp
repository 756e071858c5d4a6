// The factory for DeviceBatchedGemmEPermute. Not in CK.
#pragma once

#include "ck/library/tensor_operation_instance/permuted_output.hpp"
#include "ck/tensor_operation/gpu/device/device_batched_gemm_e_permute.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class DELayout, class AData, class BData, class EData,
          class AOp, class BOp, class CDEOp>
struct DeviceBatchedGemmEPermuteAdapter final
    : PlainGemmAdapter<DeviceBatchedGemmEPermute<ALayout, BLayout, DELayout, AData, BData, EData,
                                                 AOp, BOp, CDEOp>,
                       ALayout, BLayout, DELayout, AData, BData, EData, AOp, BOp, CDEOp,
                       core::Contraction> {
    using DeviceBatchedGemmEPermuteAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, void* e, index_t m, index_t n, index_t k, index_t stride_a,
        index_t stride_b, index_t batch_stride_a, index_t batch_stride_b,
        BatchedGemmEPermuteDesc e_desc, index_t batch_count, AOp /*a_op*/, BOp /*b_op*/,
        CDEOp cde_op) override {
        const core::Matmul first =
            this->matmul_for(a, b, {}, e, m, n, k, stride_a, stride_b, {}, 0, epilogue_of(cde_op));
        return this->argument_for(
            permuted_batch(first, batch_stride_a, batch_stride_b, e_desc, batch_count));
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceBatchedGemmEPermute<Parameters...>>
    : AdapterFactory<DeviceBatchedGemmEPermuteAdapter<Parameters...>, core::contraction_instances> {
};

}  // namespace ck::tensor_operation::device::instance
