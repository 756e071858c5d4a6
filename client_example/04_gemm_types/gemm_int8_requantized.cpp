// A quantised layer: E = scale ReLU(A B + bias), from i8 through i32 back to i8.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/quantization/gemm_quantization.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Bias = ck::Tuple<I32>;
using Epilogue = element_wise::Add_Activation_Mul_Clamp<element_wise::Relu>;
using DeviceOp = device::DeviceGemmMultipleD<Row, Col, ck::Tuple<Row>, Row, I8, I8, Bias, I8,
                                             PassThrough, PassThrough, Epilogue>;
using Reference =
    host::ReferenceGemmMultipleD<I8, I8, Bias, I8, I32, PassThrough, PassThrough, Epilogue>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<I8>::random(row_major(kM, kK), 127);
    const auto b = DeviceTensor<I8>::random(column_major(kK, kN), 127);
    const auto bias = DeviceTensor<I32>::random({{kM, kN}, {0, 1}}, 50000);
    auto e = DeviceTensor<I8>::output(row_major(kM, kN));

    // This scale leaves the largest results above 127, where they saturate.
    const Epilogue epilogue{0.001F, element_wise::Relu{}};
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), {bias.device()}, e.device(), kM, kN,
                                      kK, /*stride_a=*/kK, /*stride_b=*/kK, /*stride_ds=*/{0},
                                      /*stride_e=*/kN, {}, {}, epilogue);
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<I8> expected(e.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {bias.host()}, expected, {}, {}, epilogue));
    e.verify("E", expected, /*tolerance=*/0);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
