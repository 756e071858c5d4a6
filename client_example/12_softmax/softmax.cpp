// Softmax over the last two of three dimensions, by the fastest instance.
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"
#include "ck/library/reference_tensor_operation/cpu/reference_softmax.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using DeviceOp = device::DeviceSoftmax<F16, float, F16, PassThrough, PassThrough, 3, 2>;
using Reference = host::ReferenceSoftmax<F16, F16, float>;

constexpr ck::index_t kHeight = 7, kWidth = 11;
/// Each row then has the mean 1.
constexpr double kAlpha = kHeight * kWidth;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto x = DeviceTensor<F16>::random({kM, kHeight, kWidth}, 3);
    auto y = DeviceTensor<F16>::output(x.descriptor());

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer({kM, kHeight, kWidth}, {kHeight * kWidth, kWidth, 1},
                                      /*reduce_dims=*/{1, 2}, kAlpha, /*beta=*/0, x.device(),
                                      y.device(), {}, {});
    };
    DeviceOp& best = fastest(ops, make_argument, bytes_in(x, y));
    y.fill_with_nan();
    run("Best", best, make_argument, bytes_in(x, y));

    ck::Tensor<F16> expected(y.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(x.host(), expected, kAlpha, 0, {1, 2}));
    y.verify("y", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
