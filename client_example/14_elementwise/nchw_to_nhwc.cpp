// A change of layout is a copy between tensors whose strides are in different orders.
#include "ck/library/tensor_operation_instance/gpu/permute_scale.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;

using DeviceOp =
    device::DeviceElementwise<ck::Tuple<float>, ck::Tuple<F16>, element_wise::Scale, 4>;

constexpr ck::index_t kBatch = 2, kChannels = 24, kHeight = 10, kWidth = 12;
constexpr ck::index_t kImage = kChannels * kHeight * kWidth;
constexpr float kScale = 0.5F;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    // Every list is in the order N, C, H, W.
    const std::array lengths{kBatch, kChannels, kHeight, kWidth};
    const std::array nchw{kImage, kHeight * kWidth, kWidth, 1};
    const std::array nhwc{kImage, 1, kWidth * kChannels, kChannels};
    const auto x = DeviceTensor<float>::random({lengths, nchw});
    auto y = DeviceTensor<F16>::output({lengths, nhwc});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(lengths, {nchw}, {nhwc}, {x.device()}, {y.device()},
                                      {kScale});
    };
    run("Ran", *ops[0], make_argument,
        Bytes{1.0 * (sizeof(float) + sizeof(F16)) * kBatch * kImage});

    ck::Tensor<F16> expected(y.descriptor());
    expected.ForEach([&](auto& self, const auto& index) {
        self(index) = ck::type_convert<F16>(kScale * x(index));
    });
    y.verify("Y", expected, 0);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
