// The factory for DeviceGemmMultipleD, with any functor that is made of steps. CK has a header for
// each epilogue; those forward to this one.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_signature.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm_multiple_d.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceOperationInstanceFactory<DeviceGemmMultipleD<
    ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData, EData, AOp, BOp, CDEOp>> {
    using DeviceOp = DeviceGemmMultipleD<ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData,
                                         EData, AOp, BOp, CDEOp>;

    static std::vector<std::unique_ptr<DeviceOp>> GetInstances() {
        return Signature::template instances<DeviceOp, Op>();
    }

  private:
    using Signature = GemmSignature<ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData,
                                    EData, AOp, BOp, CDEOp>;

    struct Op final : Adapter<DeviceOp, core::Matmul> {
        using Adapter<DeviceOp, core::Matmul>::Adapter;

        std::unique_ptr<BaseArgument> MakeArgumentPointer(
            const void* a, const void* b, std::array<const void*, Signature::kDs> ds, void* e,
            index_t m, index_t n, index_t k, index_t stride_a, index_t stride_b,
            std::array<index_t, Signature::kDs> stride_ds, index_t stride_e, AOp /*a_op*/,
            BOp /*b_op*/, CDEOp cde_op) override {
            return this->argument_for(Signature::problem(a, b, ds, e, m, n, k, stride_a, stride_b,
                                                         stride_ds, stride_e, cde_op));
        }
    };
};

}  // namespace ck::tensor_operation::device::instance
