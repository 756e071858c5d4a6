// Quantised weights: bf16 A times i8 B, with a scale for each column of the product.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Scale = ck::Tuple<float>;
using Epilogue = element_wise::Multiply;
using DeviceOp = device::DeviceGemmMultipleD<Row, Row, ck::Tuple<Row>, Row, BF16, I8, Scale, BF16,
                                             PassThrough, PassThrough, Epilogue>;
using Reference =
    host::ReferenceGemmMultipleD<BF16, I8, Scale, BF16, float, PassThrough, PassThrough, Epilogue>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<BF16>::random(row_major(kM, kK));
    const auto b = DeviceTensor<I8>::random(row_major(kK, kN), 127);
    const auto scales = DeviceTensor<float>::random({{kM, kN}, {0, 1}}, 0.01F);
    auto e = DeviceTensor<BF16>::output(row_major(kM, kN));

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), {scales.device()}, e.device(), kM, kN,
                                      kK, /*stride_a=*/kK, /*stride_b=*/kN, /*stride_ds=*/{0},
                                      /*stride_e=*/kN, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<BF16> expected(e.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {scales.host()}, expected, {}, {}, {}));
    e.verify("E", expected, kBF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
