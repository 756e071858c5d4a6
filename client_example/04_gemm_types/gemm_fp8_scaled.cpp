// E = A B in 8-bit floats, times a scale for each column and one for each row, stored as bf16.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiply_multiply.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Scales = ck::Tuple<float, float>;
using Epilogue = element_wise::MultiplyMultiply;
using DeviceOp = device::DeviceGemmMultipleD<Row, Col, ck::Tuple<Row, Col>, Row, F8, F8, Scales,
                                             BF16, PassThrough, PassThrough, Epilogue>;
using Reference =
    host::ReferenceGemmMultipleD<F8, F8, Scales, BF16, float, PassThrough, PassThrough, Epilogue>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto a = DeviceTensor<F8>::random(row_major(kM, kK));
    const auto b = DeviceTensor<F8>::random(column_major(kK, kN));
    const auto column_scales = DeviceTensor<float>::random({{kM, kN}, {0, 1}});
    const auto row_scales = DeviceTensor<float>::random({{kM, kN}, {1, 0}});
    auto e = DeviceTensor<BF16>::output(row_major(kM, kN));

    // With a stride of 0, a row-major D is one row and a column-major D is one column.
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(),
                                      {column_scales.device(), row_scales.device()}, e.device(), kM,
                                      kN, kK, /*stride_a=*/kK, /*stride_b=*/kK,
                                      /*stride_ds=*/{0, 0}, /*stride_e=*/kN, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<BF16> expected(e.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(
        a.host(), b.host(), {column_scales.host(), row_scales.host()}, expected, {}, {}, {}));
    e.verify("E", expected, kBF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
