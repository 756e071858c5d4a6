// The factory for DeviceGemmBiasCPermute. Not in CK. Its tag is a `GemmSignature`.
#pragma once

#include "ck/library/tensor_operation_instance/permuted_output.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_bias_e_permute.hpp"

namespace ck::tensor_operation::device::instance {

/// `matmul`, with its rows split in three and its columns in two.
inline core::Contraction permuted_with_bias(const core::Matmul& matmul,
                                            const DEGridDesc_M0_M1_M2_N0_N1& d,
                                            const DEGridDesc_M0_M1_M2_N0_N1& e) {
    using Role = core::Mode::Role;
    const long_index_t m1_m2 = saturating_product(e.M1_, e.M2_);
    const long_index_t row = matmul.a.row_stride;
    const long_index_t column = matmul.b.column_stride;
    core::Contraction problem = with_modes(
        matmul, {{Role::M, e.M0_, saturating_product(m1_m2, row), 0, {d.stride_M0_}, e.stride_M0_},
                 {Role::M, e.M1_, e.M2_ * row, 0, {d.stride_M1_}, e.stride_M1_},
                 {Role::M, e.M2_, row, 0, {d.stride_M2_}, e.stride_M2_},
                 {Role::N, e.N0_, 0, e.N1_ * column, {d.stride_N0_}, e.stride_N0_},
                 {Role::N, e.N1_, 0, column, {d.stride_N1_}, e.stride_N1_}});
    std::string& fault = problem.fault;
    expect_equal(fault, "E's M0 x M1 x M2", saturating_product(e.M0_, m1_m2), "M", matmul.m);
    expect_equal(fault, "E's N0 x N1", saturating_product(e.N0_, e.N1_), "N", matmul.n);
    expect_equal(fault, "D's M0", d.M0_, "E's", e.M0_);
    expect_equal(fault, "D's M1", d.M1_, "E's", e.M1_);
    expect_equal(fault, "D's M2", d.M2_, "E's", e.M2_);
    expect_equal(fault, "D's N0", d.N0_, "E's", e.N0_);
    expect_equal(fault, "D's N1", d.N1_, "E's", e.N1_);
    return problem;
}

template <class Signature, class AOp, class BOp, class CDEOp>
struct DeviceGemmBiasCPermuteAdapter;

template <class AData, class BData, class CData, class ALayout, class BLayout, class CLayout,
          class AOp, class BOp, class CDEOp>
struct DeviceGemmBiasCPermuteAdapter<GemmSignature<AData, BData, CData, ALayout, BLayout, CLayout>,
                                     AOp, BOp, CDEOp>
    final
    : GemmAdapter<DeviceGemmBiasCPermute<AOp, BOp, CDEOp>, ALayout, BLayout, Tuple<CLayout>,
                  CLayout, AData, BData, Tuple<CData>, CData, AOp, BOp, CDEOp, core::Contraction> {
    using DeviceGemmBiasCPermuteAdapter::GemmAdapter::GemmAdapter;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, const void* d, void* e, index_t m, index_t n, index_t k,
        index_t stride_a, index_t stride_b, DEGridDesc_M0_M1_M2_N0_N1 d_desc,
        DEGridDesc_M0_M1_M2_N0_N1 e_desc, AOp /*a_op*/, BOp /*b_op*/, CDEOp cde_op) override {
        const core::Matmul matmul =
            this->matmul_for(a, b, {d}, e, m, n, k, stride_a, stride_b, {}, 0, epilogue_of(cde_op));
        return this->argument_for(permuted_with_bias(matmul, d_desc, e_desc));
    }
};

template <class AOp, class BOp, class CDEOp, class Tag>
struct DeviceOperationInstanceFactory<DeviceGemmBiasCPermute<AOp, BOp, CDEOp>, Tag>
    : AdapterFactory<DeviceGemmBiasCPermuteAdapter<SignatureOf<Tag>, AOp, BOp, CDEOp>,
                     core::contraction_instances> {};

}  // namespace ck::tensor_operation::device::instance
