// The factory for DeviceCGemm. Not in CK. Its tag is a `GemmSignature`.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_cgemm.hpp"

namespace ck::tensor_operation::device::instance {

template <class Signature, class AOp, class BOp, class COp>
struct DeviceCGemmAdapter;

template <class AData, class BData, class CData, class ALayout, class BLayout, class CLayout,
          class AOp, class BOp, class COp>
struct DeviceCGemmAdapter<GemmSignature<AData, BData, CData, ALayout, BLayout, CLayout>, AOp, BOp,
                          COp>
    final : PlainGemmAdapter<DeviceCGemm<AOp, BOp, COp>, ALayout, BLayout, CLayout, AData, BData,
                             CData, AOp, BOp, COp, core::ComplexMatmul> {
    using DeviceCGemmAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a_real, const void* a_imaginary,
                                                      const void* b_real, const void* b_imaginary,
                                                      void* c_real, void* c_imaginary,
                                                      void* workspace, index_t m, index_t n,
                                                      index_t k, index_t stride_a, index_t stride_b,
                                                      index_t stride_c, AOp /*a_op*/, BOp /*b_op*/,
                                                      COp c_op, index_t k_parts) override {
        const core::Matmul real =
            this->matmul_for(a_real, b_real, {}, c_real, m, n, k, stride_a, stride_b, {}, stride_c,
                             epilogue_of(c_op), k_parts);
        auto argument = this->argument_for({real, a_imaginary, b_imaginary, c_imaginary});
        // The workspace was sized without the functor, whose steps may lead to another kernel.
        if (real.epilogue.count == 0 ||
            this->GetWorkSpaceSize(argument.get()) <=
                GetWorkspaceSize(m, n, k, stride_a, stride_b, stride_c)) {
            argument->p_workspace_ = workspace;
        }
        return argument;
    }

    std::size_t GetWorkspaceSize(index_t m, index_t n, index_t k, index_t stride_a,
                                 index_t stride_b, index_t stride_c) const override {
        const core::Matmul real = this->matmul_for(nullptr, nullptr, {}, nullptr, m, n, k, stride_a,
                                                   stride_b, {}, stride_c, {});
        return this->GetWorkSpaceSize(this->argument_for({real, nullptr, nullptr, nullptr}).get());
    }
};

template <class AOp, class BOp, class COp, class Tag>
struct DeviceOperationInstanceFactory<DeviceCGemm<AOp, BOp, COp>, Tag>
    : AdapterFactory<DeviceCGemmAdapter<SignatureOf<Tag>, AOp, BOp, COp>, core::complex_instances> {
};

}  // namespace ck::tensor_operation::device::instance
