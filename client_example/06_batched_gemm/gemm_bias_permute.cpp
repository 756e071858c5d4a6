// A projection with a bias that also splits the heads: rows [M0, M1, M2] and columns [N0, N1] are
// stored as [M0, N0, M1, M2, N1].
#include "ck/library/reference_tensor_operation/cpu/reference_batched_contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_bias_e_permute.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

// This interface names no types or layouts, so the factory's tag does.
using DeviceOp = device::DeviceGemmBiasCPermute<PassThrough, PassThrough, element_wise::Add>;
using Signature = device::instance::GemmSignature<F16, F16, F16, Row, Col>;
using Reference =
    host::ReferenceBatchedContraction<0, 3, 2, 1, F16, F16, ck::Tuple<F16>, F16, float, PassThrough,
                                      PassThrough, element_wise::Add>;
using Desc = device::DEGridDesc_M0_M1_M2_N0_N1;

constexpr ck::index_t kM0 = 2, kM1 = 3, kM2 = kM / (kM0 * kM1), kN0 = 4, kN1 = kN / kN0;
constexpr Desc kBias{kM0, kM1, kM2, kN0, kN1, 0, 0, 0, kN1, 1};
constexpr Desc kOutput{kM0,          kM1,      kM2, kN0,           kN1,  // Lengths
                       kM1* kM2* kN, kM2* kN1, kN1, kM1* kM2* kN1, 1};   // Strides

ck::HostTensorDescriptor described_by(const Desc& desc) {
    return {{desc.M0_, desc.M1_, desc.M2_, desc.N0_, desc.N1_},
            {desc.stride_M0_, desc.stride_M1_, desc.stride_M2_, desc.stride_N0_, desc.stride_N1_}};
}

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops =
        device::instance::DeviceOperationInstanceFactory<DeviceOp, Signature>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<F16>::random({kM0, kM1, kM2, kK});
    const auto b = DeviceTensor<F16>::random({kN0, kN1, kK});
    const auto bias = DeviceTensor<F16>::random(described_by(kBias));
    auto e = DeviceTensor<F16>::output(described_by(kOutput));

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), bias.device(), e.device(), kM, kN, kK,
                                      /*stride_a=*/kK, /*stride_b=*/kK, kBias, kOutput, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<F16> expected(e.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {bias.host()}, expected, {}, {}, {}));
    e.verify("E", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
