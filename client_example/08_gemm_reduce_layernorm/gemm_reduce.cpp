// C = A B + bias + residual, with the mean and the mean square of each of its rows.
#include "ck/library/reference_tensor_operation/cpu/reference_gemm_reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_gemm_mean_squaremean_instance.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using DeviceOp = device::DeviceGemmReduce</*NumDTensor=*/1, /*NumReduce=*/2>;
using Reference =
    host::ReferenceGemmReduce<F16, F16, ck::Tuple<F16, F16>, F16, float, float, PassThrough,
                              PassThrough, element_wise::AddAdd, element_wise::UnaryDivide>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops =
        device::instance::get_device_gemm_add_add_mean_squaremean_instances<F16, F16, F16, Row, Col,
                                                                            Row>();
    require_device(ops);

    const Matrix a = Matrix::random(row_major(kM, kK));
    const Matrix b = Matrix::random(column_major(kK, kN), 0.2F);
    const Matrix bias = Matrix::random({{kM, kN}, {0, 1}});
    const Matrix residual = Matrix::random(row_major(kM, kN));
    Matrix c = Matrix::output(row_major(kM, kN));
    auto means = DeviceTensor<float>::output({kM});
    auto mean_squares = DeviceTensor<float>::output({kM});

    // This interface takes pointers to its functors.
    PassThrough pass;
    element_wise::UnarySquare square;
    element_wise::UnaryDivide over_n{kN};
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), bias.device(), {residual.device()},
                                      c.device(), {means.device(), mean_squares.device()}, kM, kN,
                                      kK, /*stride_a=*/kK, /*stride_b=*/kK, /*stride_c=*/kN,
                                      /*stride_ds=*/{kN}, /*gemm_ops=*/{&pass, &pass, &pass},
                                      /*d_ops=*/{&pass}, /*reduce_in_ops=*/{&pass, &square},
                                      /*reduce_out_ops=*/{&over_n, &over_n});
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<F16> expected(c.descriptor());
    ck::Tensor<float> expected_means({kM});
    ck::Tensor<float> expected_squares({kM});
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {bias.host(), residual.host()}, expected,
                                expected_means, expected_squares, {}, {}, {}, over_n, over_n));
    c.verify("C", expected, kF16Tolerance);
    // The sums are of C as it is stored, so they inherit its rounding.
    means.verify("the means", expected_means, kF16Tolerance);
    mean_squares.verify("the mean squares", expected_squares, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
