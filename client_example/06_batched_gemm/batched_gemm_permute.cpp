// The last product of attention: one GEMM for each sequence and head, stored with the heads of a
// token side by side, as [sequence, M, head, N].
#include "ck/library/reference_tensor_operation/cpu/reference_batched_contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using DeviceOp = device::DeviceBatchedGemmEPermute<Row, Col, Row, F16, F16, F16, PassThrough,
                                                   PassThrough, PassThrough>;
using Reference = host::ReferenceBatchedContraction<2, 1, 1, 1, F16, F16, ck::Tuple<>, F16, float,
                                                    PassThrough, PassThrough, PassThrough>;

constexpr ck::index_t kSequences = 2;
constexpr ck::index_t kHeads = 3;
constexpr device::BatchedGemmEPermuteDesc kOutput{
    kSequences,     kHeads, kM,         kN,  // Lengths
    kM* kHeads* kN, kN,     kHeads* kN, 1};  // Strides

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<F16>::random({kSequences, kHeads, kM, kK});
    const auto b = DeviceTensor<F16>::random({kSequences, kHeads, kN, kK});
    auto e = DeviceTensor<F16>::output(
        {{kSequences, kHeads, kM, kN},
         {kOutput.stride_G0_, kOutput.stride_G1_, kOutput.stride_M_, kOutput.stride_N_}});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), e.device(), kM, kN, kK,
                                      /*stride_a=*/kK, /*stride_b=*/kK, /*batch_stride_a=*/kM * kK,
                                      /*batch_stride_b=*/kN * kK, kOutput, kSequences * kHeads, {},
                                      {}, {});
    };
    run("Ran", *ops[0], make_argument, kSequences * kHeads * kFlops);

    ck::Tensor<F16> expected(e.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {}, expected, {}, {}, {}));
    e.verify("E", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
