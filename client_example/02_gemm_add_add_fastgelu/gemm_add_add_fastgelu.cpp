// E = FastGELU(A B + bias + residual), by the fastest of all instances.
#include "ck/library/tensor_operation_instance/gpu/gemm_add_add_fastgelu.hpp"

#include "fast_gelu.hpp"
#include "timing.hpp"

using namespace example;
using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
using ck::tensor_operation::element_wise::AddAddFastGelu;
using ck::tensor_operation::element_wise::PassThrough;

using DeviceOp = ck::tensor_operation::device::DeviceGemmMultipleD<
    Row, Col, ck::Tuple<Row, Row>, Row,         // Layouts of A, B, the bias and residual, and E
    F16, F16, ck::Tuple<F16, F16>, F16,         // Their types
    PassThrough, PassThrough, AddAddFastGelu>;  // Functors on A and B, and the epilogue

int main(int argc, char** argv) try {
    const Options options = parse_options(argc, argv);
    const GemmSize& size = options.size;
    const auto ops = DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    GemmProblem gemm(size);
    const Matrix bias = Matrix::random(row_major(1, size.n));
    const Matrix residual = Matrix::random(row_major(size.m, size.n));

    // With a stride of 0, every row of E reads the same bias.
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(
            gemm.a.device(), gemm.b.device(), {bias.device(), residual.device()}, gemm.e.device(),
            size.m, size.n, size.k, /*stride_a=*/size.k, /*stride_b=*/size.k,
            /*stride_ds=*/{0, size.n},
            /*stride_e=*/size.n, PassThrough{}, PassThrough{}, AddAddFastGelu{options.form});
    };

    DeviceOp& best = fastest(ops, make_argument, size.flops());
    gemm.e.fill_with_nan();  // So that the check sees only the winner's work.
    run("Best", best, make_argument, size.flops());

    return gemm.verify([&](float product, auto row, auto column) {
        return fast_gelu(product + bias(0, column) + residual(row, column), options.form);
    });
} catch (const std::exception& error) {
    return fail(error);
}
