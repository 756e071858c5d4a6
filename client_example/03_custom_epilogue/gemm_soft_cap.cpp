// E = cap tanh((A B + bias) / cap): an epilogue that the library has never heard of, fused into its
// prebuilt kernels.
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"

#include "gemm_problem.hpp"
#include "timing.hpp"

using namespace example;
using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
using ck::tensor_operation::element_wise::Composed;
using ck::tensor_operation::element_wise::PassThrough;
using ck::tensor_operation::element_wise::Steps;

// A functor lists its steps. Each `add` or `multiply` reads the next D.
struct AddSoftCap : Composed<AddSoftCap> {
    explicit AddSoftCap(float limit) : cap(limit) {}
    CK_INLINE auto GetSteps() const { return Steps<>{}.add().scale(1 / cap).tanh().scale(cap); }

    float cap;
};

using DeviceOp = ck::tensor_operation::device::DeviceGemmMultipleD<
    Row, Col, ck::Tuple<Row>, Row,          // Layouts of A, B, the bias, and E
    F16, F16, ck::Tuple<F16>, F16,          // Their types
    PassThrough, PassThrough, AddSoftCap>;  // Functors on A and B, and the epilogue

int main(int argc, char** argv) try {
    constexpr float kCap = 1.5F;
    CommandLine command_line(argc, argv, "[M N K]");
    const GemmSize size = take_gemm_size(command_line);
    command_line.expect_end();
    const auto ops = DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    GemmProblem gemm(size);
    const Matrix bias = Matrix::random(row_major(1, size.n));

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(gemm.a.device(), gemm.b.device(), {bias.device()},
                                      gemm.e.device(), size.m, size.n, size.k,
                                      /*stride_a=*/size.k, /*stride_b=*/size.k, /*stride_ds=*/{0},
                                      /*stride_e=*/size.n, {}, {}, AddSoftCap{kCap});
    };
    run("Ran", *ops[0], make_argument, size.flops());

    return gemm.verify([&](float product, auto /*row*/, auto column) {
        return kCap * std::tanh((product + bias(0, column)) / kCap);
    });
} catch (const std::exception& error) {
    return fail(error);
}
