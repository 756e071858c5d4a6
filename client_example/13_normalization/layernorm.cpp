// Layernorm of each row, which also saves the mean and the inverse deviation.
#include "ck/library/reference_tensor_operation/cpu/reference_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

// Types of x, gamma, beta, y and the saved values. One of two dimensions is reduced.
using DeviceOp = device::DeviceNormalizationFwd<F16, F16, F16, F16, float, PassThrough, 2, 1>;
using Reference = host::ReferenceLayernorm<F16, F16, F16, F16, float, float, PassThrough, 2, 1>;

constexpr double kEpsilon = 1e-5;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix x = Matrix::random(row_major(kM, kN));
    const auto gamma = DeviceTensor<F16>::random({kN});
    const auto beta = DeviceTensor<F16>::random({kN});
    Matrix y = Matrix::output(row_major(kM, kN));
    auto mean = DeviceTensor<float>::output({kM});
    auto inv_std = DeviceTensor<float>::output({kM});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(
            {kM, kN}, /*x_strides=*/{kN, 1}, /*gamma_strides=*/{0, 1}, /*beta_strides=*/{0, 1},
            /*y_strides=*/{kN, 1}, /*save_mean_strides=*/{1}, /*save_inv_std_strides=*/{1},
            /*reduce_dims=*/{1}, kEpsilon, x.device(), gamma.device(), beta.device(), y.device(),
            mean.device(), inv_std.device(), {});
    };
    run("Ran", *ops[0], make_argument, bytes_in(x, y));

    ck::Tensor<F16> expected(y.descriptor());
    ck::Tensor<float> expected_mean(mean.descriptor());
    ck::Tensor<float> expected_inv_std(mean.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(x.host(), gamma.host(), beta.host(),
                                                         expected, expected_mean, expected_inv_std,
                                                         {}, {kM, kN}, {1}, kEpsilon));
    y.verify("y", expected, kF16Tolerance);
    mean.verify("the mean", expected_mean, kF32Tolerance);
    inv_std.verify("the inverse deviation", expected_inv_std, kF32Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
