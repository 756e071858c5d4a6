// The maximum of each 3 x 3 window of padded images, and where in the input it lies.
#include "ck/library/reference_tensor_operation/cpu/reference_pool_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool2d_fwd.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using ck::tensor_layout::convolution::NHWC;
using List = std::vector<ck::index_t>;

constexpr auto kMax = ck::ReduceTensorOp::MAX;
using DeviceOp = device::DevicePoolFwd<4, 2, F16, F16, I32, NHWC, NHWC, kMax, /*OutputIndex=*/true>;
using Reference = host::ReferencePoolingFwd<4, 2, F16, F16, float, I32, kMax, /*PropagateNan=*/true,
                                            /*OutputIndex=*/true>;

constexpr ck::index_t kBatch = 2, kChannels = 32, kIn = 14, kOut = 7;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    // Lengths and strides are in the order N, C, H, W, though the channels lie closest.
    const List in_lengths{kBatch, kChannels, kIn, kIn};
    const List in_strides{kIn * kIn * kChannels, 1, kIn * kChannels, kChannels};
    const List out_lengths{kBatch, kChannels, kOut, kOut};
    const List out_strides{kOut * kOut * kChannels, 1, kOut * kChannels, kChannels};
    const List window{3, 3};
    const List steps{2, 2};
    const List ones{1, 1};  // The dilations, and the padding on each side.
    const auto x = DeviceTensor<F16>::random({in_lengths, in_strides});
    auto y = DeviceTensor<F16>::output({out_lengths, out_strides});
    auto indices = DeviceTensor<I32>::output({out_lengths, out_strides});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(x.device(), y.device(), indices.device(), in_lengths, window,
                                      out_lengths, in_strides, out_strides, out_strides, steps,
                                      ones, ones, ones, /*pooling_dims=*/{2, 3});
    };
    run("Ran", *ops[0], make_argument,
        Bytes{kBatch * (2.0 * in_strides[0] + (2.0 + 4.0) * out_strides[0])});

    ck::Tensor<F16> expected(y.descriptor());
    ck::Tensor<I32> expected_indices(indices.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(x.host(), expected, expected_indices,
                                                         window, steps, ones, ones, ones));
    y.verify("Y", expected, 0);
    indices.verify("Indices", expected_indices, 0);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
