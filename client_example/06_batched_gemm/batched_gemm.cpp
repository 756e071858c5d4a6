// C[g] = A[g] B for a batch of f32 matrices that share one B.
#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_batched_gemm.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using DeviceOp = device::DeviceBatchedGemm<Row, Row, Row, float, float, float, PassThrough,
                                           PassThrough, PassThrough>;
using Reference =
    host::ReferenceBatchedGemm<float, float, float, float, PassThrough, PassThrough, PassThrough>;

constexpr ck::index_t kBatch = 3;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<float>::random({kBatch, kM, kK});
    const auto b = DeviceTensor<float>::random({{kBatch, kK, kN}, {0, kN, 1}});
    auto c = DeviceTensor<float>::output({kBatch, kM, kN});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), c.device(), kM, kN, kK,
                                      /*stride_a=*/kK, /*stride_b=*/kN, /*stride_c=*/kN,
                                      /*batch_stride_a=*/kM * kK, /*batch_stride_b=*/0,
                                      /*batch_stride_c=*/kM * kN, kBatch, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, kBatch * kFlops);

    ck::Tensor<float> expected(c.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(a.host(), b.host(), expected, {}, {}, {}));
    c.verify("C", expected, kF32Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
