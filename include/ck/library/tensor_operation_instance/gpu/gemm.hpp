// The factory for DeviceGemm.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_signature.hpp"
#include "ck/tensor_operation/gpu/device/device_gemm.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class CLayout, class AData, class BData, class CData,
          class AOp, class BOp, class COp>
struct DeviceOperationInstanceFactory<
    DeviceGemm<ALayout, BLayout, CLayout, AData, BData, CData, AOp, BOp, COp>> {
    using DeviceOp = DeviceGemm<ALayout, BLayout, CLayout, AData, BData, CData, AOp, BOp, COp>;

    static std::vector<std::unique_ptr<DeviceOp>> GetInstances() {
        return Signature::template instances<DeviceOp, Op>();
    }

  private:
    using Signature = GemmSignature<ALayout, BLayout, Tuple<>, CLayout, AData, BData, Tuple<>,
                                    CData, AOp, BOp, COp>;

    struct Op final : Adapter<DeviceOp, core::Matmul> {
        using Adapter<DeviceOp, core::Matmul>::Adapter;

        std::unique_ptr<BaseArgument> MakeArgumentPointer(const void* a, const void* b, void* c,
                                                          index_t m, index_t n, index_t k,
                                                          index_t stride_a, index_t stride_b,
                                                          index_t stride_c, AOp /*a_op*/,
                                                          BOp /*b_op*/, COp c_op) override {
            return this->argument_for(
                Signature::problem(a, b, {}, c, m, n, k, stride_a, stride_b, {}, stride_c, c_op));
        }
    };
};

}  // namespace ck::tensor_operation::device::instance
