// E = FastGELU(A B), by the fastest of all instances.
#include "ck/library/tensor_operation_instance/gpu/gemm_fastgelu.hpp"

#include "fast_gelu.hpp"
#include "timing.hpp"

using namespace example;
using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
using ck::tensor_operation::element_wise::FastGelu;
using ck::tensor_operation::element_wise::PassThrough;

using DeviceOp = ck::tensor_operation::device::DeviceGemmMultipleD<
    Row, Col, ck::Tuple<>, Row,           // Layouts of A, B, the Ds (none), and E
    F16, F16, ck::Tuple<>, F16,           // Their types
    PassThrough, PassThrough, FastGelu>;  // Functors on A and B, and the epilogue

int main(int argc, char** argv) try {
    const Options options = parse_options(argc, argv);
    const GemmSize& size = options.size;
    const auto ops = DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    GemmProblem gemm(size);

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(gemm.a.device(), gemm.b.device(), /*ds=*/{}, gemm.e.device(),
                                      size.m, size.n, size.k, /*stride_a=*/size.k,
                                      /*stride_b=*/size.k, /*stride_ds=*/{}, /*stride_e=*/size.n,
                                      PassThrough{}, PassThrough{}, FastGelu{options.form});
    };

    DeviceOp& best = fastest(ops, make_argument, size.flops());
    gemm.e.fill_with_nan();  // So that the check sees only the winner's work.
    run("Best", best, make_argument, size.flops());

    return gemm.verify([&](float product, auto /*row*/, auto /*column*/) {
        return fast_gelu(product, options.form);
    });
} catch (const std::exception& error) {
    return fail(error);
}
