// Layernorm of x + residual, in one pass.
#include "ck/library/reference_tensor_operation/cpu/reference_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/elementwise_normalization.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

// Types of the inputs, gamma, beta, the sums and y. Functors before and after the layernorm.
using DeviceOp = device::DeviceElementwiseNormalization<ck::Tuple<F16, F16>, F16, F16, float, F16,
                                                        element_wise::Add, PassThrough, 2, 1>;
using Reference = host::ReferenceLayernorm<float, F16, F16, F16, float, float, PassThrough, 2, 1>;

constexpr double kEpsilon = 1e-5;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix x = Matrix::random(row_major(kM, kN));
    const Matrix residual = Matrix::random(row_major(kM, kN));
    const auto gamma = DeviceTensor<F16>::random({kN});
    const auto beta = DeviceTensor<F16>::random({kN});
    Matrix y = Matrix::output(row_major(kM, kN));

    const auto make_argument = [&](DeviceOp& op) {
        const std::vector<ck::index_t> packed{kN, 1};
        return op.MakeArgumentPointer({kM, kN}, {packed, packed}, /*gamma_strides=*/{0, 1},
                                      /*beta_strides=*/{0, 1}, packed, /*reduce_dims=*/{1},
                                      kEpsilon, {x.device(), residual.device()}, gamma.device(),
                                      beta.device(), y.device(), {}, {});
    };
    run("Ran", *ops[0], make_argument, bytes_in(x, residual, y));

    ck::Tensor<float> sum(x.descriptor());
    sum.GenerateTensorValue([&](auto... index) { return x(index...) + residual(index...); });
    ck::Tensor<F16> expected(y.descriptor());
    ck::Tensor<float> mean({kM});
    ck::Tensor<float> inv_std({kM});
    Reference::MakeInvoker().Run(Reference::MakeArgument(
        sum, gamma.host(), beta.host(), expected, mean, inv_std, {}, {kM, kN}, {1}, kEpsilon));
    y.verify("y", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
