// E = FastGELU(A B + bias), by instance 0, which picks a kernel without timing any.
#include "ck/library/tensor_operation_instance/gpu/gemm_add_fastgelu.hpp"

#include "fast_gelu.hpp"
#include "timing.hpp"

using namespace example;
using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
using ck::tensor_operation::element_wise::AddFastGelu;
using ck::tensor_operation::element_wise::PassThrough;

using DeviceOp = ck::tensor_operation::device::DeviceGemmMultipleD<
    Row, Col, ck::Tuple<Row>, Row,           // Layouts of A, B, the bias, and E
    F16, F16, ck::Tuple<F16>, F16,           // Their types
    PassThrough, PassThrough, AddFastGelu>;  // Functors on A and B, and the epilogue

int main(int argc, char** argv) try {
    const Options options = parse_options(argc, argv);
    const GemmSize& size = options.size;
    const auto ops = DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    GemmProblem gemm(size);
    const Matrix bias = Matrix::random(row_major(1, size.n));

    // With a stride of 0, every row of E reads the same bias.
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(gemm.a.device(), gemm.b.device(), {bias.device()},
                                      gemm.e.device(), size.m, size.n, size.k,
                                      /*stride_a=*/size.k, /*stride_b=*/size.k, /*stride_ds=*/{0},
                                      /*stride_e=*/size.n, PassThrough{}, PassThrough{},
                                      AddFastGelu{options.form});
    };
    run("Ran", *ops[0], make_argument, size.flops());

    return gemm.verify([&](float product, auto /*row*/, auto column) {
        return fast_gelu(product + bias(0, column), options.form);
    });
} catch (const std::exception& error) {
    return fail(error);
}
