// Batchnorm with known statistics: four inputs that vary only with the channel.
#include "ck/library/tensor_operation_instance/gpu/batchnorm_infer.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;

using DeviceOp = device::DeviceElementwise<ck::Tuple<F16, float, float, F16, F16>, ck::Tuple<F16>,
                                           element_wise::NormalizeInInfer, 4>;

constexpr ck::index_t kBatch = 2, kSide = 9, kChannels = 40;
/// So large that the random variances, which may be negative, all give a result.
constexpr double kEpsilon = 1.5;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const std::array lengths{kBatch, kSide, kSide, kChannels};
    const std::array packed{kSide * kSide * kChannels, kSide * kChannels, kChannels, 1};
    const std::array by_channel{0, 0, 0, 1};
    const auto x = DeviceTensor<F16>::random({lengths, packed});
    const auto mean = DeviceTensor<float>::random({lengths, by_channel});
    const auto variance = DeviceTensor<float>::random({lengths, by_channel});
    const auto gamma = DeviceTensor<F16>::random({lengths, by_channel});
    const auto beta = DeviceTensor<F16>::random({lengths, by_channel});
    auto y = DeviceTensor<F16>::output({lengths, packed});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(
            lengths, {packed, by_channel, by_channel, by_channel, by_channel}, {packed},
            {x.device(), mean.device(), variance.device(), gamma.device(), beta.device()},
            {y.device()}, {kEpsilon});
    };
    run("Ran", *ops[0], make_argument, Bytes{2.0 * sizeof(F16) * kBatch * packed[0]});

    ck::Tensor<F16> expected(y.descriptor());
    expected.ForEach([&](auto& self, const auto& i) {
        const double standard = (x(i) - mean(i)) / std::sqrt(variance(i) + kEpsilon);
        self(i) = ck::type_convert<F16>(standard * gamma(i) + beta(i));
    });
    y.verify("Y", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
