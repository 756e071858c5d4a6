// The mean of each dilated 2 x 2 x 2 window of volumes. Padding counts as zeros.
#include "ck/library/reference_tensor_operation/cpu/reference_pool_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool3d_fwd.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using ck::tensor_layout::convolution::NDHWC;
using List = std::vector<ck::index_t>;

constexpr auto kAvg = ck::ReduceTensorOp::AVG;
using DeviceOp = device::DevicePoolFwd<5, 3, BF16, BF16, I32, NDHWC, NDHWC, kAvg, false>;
using Reference = host::ReferencePoolingFwd<5, 3, BF16, BF16, float, I32, kAvg, true, false>;

constexpr ck::index_t kBatch = 2, kChannels = 16, kIn = 8, kOut = 4;

/// Of N, C, D, H and W.
static List strides_of(ck::index_t side) {
    return {side * side * side * kChannels, 1, side * side * kChannels, side * kChannels,
            kChannels};
}

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const List in_lengths{kBatch, kChannels, kIn, kIn, kIn};
    const List out_lengths{kBatch, kChannels, kOut, kOut, kOut};
    const List twos{2, 2, 2};  // The window's lengths, strides and dilations.
    const List left_pads{1, 1, 1};
    const List right_pads{0, 0, 0};
    const auto x = DeviceTensor<BF16>::random({in_lengths, strides_of(kIn)});
    auto y = DeviceTensor<BF16>::output({out_lengths, strides_of(kOut)});

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(x.device(), y.device(), /*indices=*/nullptr, in_lengths, twos,
                                      out_lengths, strides_of(kIn), strides_of(kOut),
                                      /*index_strides=*/{}, twos, twos, left_pads, right_pads,
                                      /*pooling_dims=*/{2, 3, 4});
    };
    run("Ran", *ops[0], make_argument,
        Bytes{1.0 * sizeof(BF16) * kBatch * (strides_of(kIn)[0] + strides_of(kOut)[0])});

    ck::Tensor<BF16> expected(y.descriptor());
    ck::Tensor<I32> no_indices({0});
    Reference::MakeInvoker().Run(Reference::MakeArgument(x.host(), expected, no_indices, twos, twos,
                                                         twos, left_pads, right_pads));
    y.verify("Y", expected, kBF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
