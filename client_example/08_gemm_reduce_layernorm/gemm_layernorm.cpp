// H = layernorm(ReLU(A B + bias) + residual), over each row.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_add_relu_add_layernorm.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Ds = ck::Tuple<F16, F16>;
using Epilogue = element_wise::AddReluAdd;
using DeviceOp = device::DeviceGemmMultipleDLayernorm<
    Row, Col, ck::Tuple<Row, Row>, Row,  // Layouts of A, B, the bias and residual, and H
    F16, F16, Ds, F16, F16, F16,         // Types of A, B, the Ds, gamma, beta and H
    PassThrough, PassThrough, Epilogue, PassThrough>;  // Functors on A, B, the product and H
using Reference = host::ReferenceGemmLayernorm<F16, F16, Ds, F16, F16, F16, float, PassThrough,
                                               PassThrough, Epilogue, PassThrough>;

constexpr double kEpsilon = 1e-5;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix a = Matrix::random(row_major(kM, kK));
    const Matrix b = Matrix::random(column_major(kK, kN), 0.2F);
    const Matrix bias = Matrix::random({{kM, kN}, {0, 1}});
    const Matrix residual = Matrix::random(row_major(kM, kN));
    const auto gamma = DeviceTensor<F16>::random({kN});
    const auto beta = DeviceTensor<F16>::random({kN});
    Matrix h = Matrix::output(row_major(kM, kN));

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), {bias.device(), residual.device()},
                                      gamma.device(), beta.device(), h.device(), kM, kN, kK,
                                      /*stride_a=*/kK, /*stride_b=*/kK, /*stride_ds=*/{0, kN},
                                      /*stride_h=*/kN, kEpsilon, {}, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<F16> expected(h.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {bias.host(), residual.host()}, gamma.host(),
                                beta.host(), expected, kEpsilon, {}, {}, {}, {}));
    h.verify("H", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
