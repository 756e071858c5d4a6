// A small C from a long K, which is where splitting K pays, with a workspace for the partial sums.
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using DeviceOp =
    device::DeviceGemmSplitK<Row, Col, Row, F16, F16, F16, PassThrough, PassThrough, PassThrough>;
using Reference = host::ReferenceGemm<F16, F16, F16, float, PassThrough, PassThrough, PassThrough>;

constexpr ck::index_t kRows = 16;
constexpr ck::index_t kDepth = 32 * kK;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix a = Matrix::random(row_major(kRows, kDepth));
    const Matrix b = Matrix::random(column_major(kDepth, kN), 0.1F);
    Matrix c = Matrix::output(row_major(kRows, kN));  // It needs no clearing.

    // The workspace is optional. With one, `Run` allocates nothing.
    ck::DeviceMem workspace;
    const auto make_argument = [&](DeviceOp& op) {
        auto argument = op.MakeArgumentPointer(a.device(), b.device(), c.device(), kRows, kN,
                                               kDepth, /*stride_a=*/kDepth, /*stride_b=*/kDepth,
                                               /*stride_c=*/kN, {}, {}, {}, /*k_parts=*/8);
        workspace.Realloc(op.GetWorkSpaceSize(argument.get()));
        op.SetWorkSpacePointer(argument.get(), workspace.GetDeviceBuffer());
        return argument;
    };
    run("Ran", *ops[0], make_argument, 2.0 * kRows * kN * kDepth);

    ck::Tensor<F16> expected(c.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(a.host(), b.host(), expected, {}, {}, {}));
    c.verify("C", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
