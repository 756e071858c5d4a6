// Swish of the groupnorm of NHWC images, with gamma and beta in f32.
#include "ck/library/reference_tensor_operation/cpu/reference_groupnorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd_swish.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::Swish;

using DeviceOp = device::DeviceNormalizationFwd<F16, float, float, F16, float, Swish, 5, 3>;
using Reference = host::ReferenceGroupnorm<F16, float, float, F16, float, float, Swish>;

constexpr ck::index_t kImages = 2, kSize = 8, kGroups = 8, kChannels = 10;
constexpr ck::index_t kPixel = kGroups * kChannels;
constexpr double kEpsilon = 1e-5;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const std::vector<ck::index_t> lengths{kImages, kSize, kSize, kGroups, kChannels};
    const std::vector<ck::index_t> strides{kSize * kSize * kPixel, kSize * kPixel, kPixel,
                                           kChannels, 1};
    const std::vector<ck::index_t> weight_strides{0, 0, 0, kChannels, 1};
    const auto x = DeviceTensor<F16>::random({lengths, strides});
    const auto gamma = DeviceTensor<float>::random({kGroups, kChannels});
    const auto beta = DeviceTensor<float>::random({kGroups, kChannels});
    auto y = DeviceTensor<F16>::output(x.descriptor());

    const auto make_argument = [&](DeviceOp& op) {
        // The mean and the inverse deviation are not saved.
        return op.MakeArgumentPointer(
            lengths, strides, weight_strides, weight_strides, strides, {kGroups, 1}, {kGroups, 1},
            /*reduce_dims=*/{1, 2, 4}, kEpsilon, x.device(), gamma.device(), beta.device(),
            y.device(), nullptr, nullptr, Swish{});
    };
    run("Ran", *ops[0], make_argument, bytes_in(x, y));

    ck::Tensor<F16> expected(y.descriptor());
    ck::Tensor<float> mean({kImages, kGroups});
    ck::Tensor<float> inv_std({kImages, kGroups});
    Reference::MakeInvoker().Run(Reference::MakeArgument(
        x.host(), gamma.host(), beta.host(), expected, mean, inv_std, Swish{}, lengths, kEpsilon));
    y.verify("y", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
