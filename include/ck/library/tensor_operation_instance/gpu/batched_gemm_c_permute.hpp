// The factory for DeviceBatchedGemmCPermute. Not in CK. Its tag is a `GemmSignature`.
#pragma once

#include "ck/library/tensor_operation_instance/permuted_output.hpp"
#include "ck/tensor_operation/gpu/device/device_batched_gemm_c_permute.hpp"

namespace ck::tensor_operation::device::instance {

template <class Signature, class AOp, class BOp, class COp>
struct DeviceBatchedGemmCPermuteAdapter;

template <class AData, class BData, class CData, class ALayout, class BLayout, class CLayout,
          class AOp, class BOp, class COp>
struct DeviceBatchedGemmCPermuteAdapter<
    GemmSignature<AData, BData, CData, ALayout, BLayout, CLayout>, AOp, BOp, COp>
    final : PlainGemmAdapter<DeviceBatchedGemmCPermute<AOp, BOp, COp>, ALayout, BLayout, CLayout,
                             AData, BData, CData, AOp, BOp, COp, core::Contraction> {
    using DeviceBatchedGemmCPermuteAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                      index_t m, index_t n, index_t k,
                                                      index_t stride_a, index_t stride_b,
                                                      BatchedGemmCPermuteDesc c_desc, AOp /*a_op*/,
                                                      BOp /*b_op*/, COp c_op,
                                                      index_t batch_count) override {
        const core::Matmul first =
            this->matmul_for(a, b, {}, c, m, n, k, stride_a, stride_b, {}, 0, epilogue_of(c_op));
        return this->argument_for(permuted_batch(first, back_to_back<ALayout>(m, k, stride_a),
                                                 back_to_back<BLayout>(k, n, stride_b), c_desc,
                                                 batch_count));
    }
};

template <class AOp, class BOp, class COp, class Tag>
struct DeviceOperationInstanceFactory<DeviceBatchedGemmCPermute<AOp, BOp, COp>, Tag>
    : AdapterFactory<DeviceBatchedGemmCPermuteAdapter<SignatureOf<Tag>, AOp, BOp, COp>,
                     core::contraction_instances> {};

}  // namespace ck::tensor_operation::device::instance
