// The mean of each channel of NHWC images.
#include "ck/library/reference_tensor_operation/cpu/reference_reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;

using Fold = ck::reduce_binary_operator<ck::ReduceTensorOp::AVG>::opType;
using Functors = ck::reduce_unary_operator<ck::ReduceTensorOp::AVG, true, true>;
using InOp = Functors::InElementwiseOperation;
using AccOp = Functors::AccElementwiseOperation;
// Types of the input, the sums and the output. Three of its four dimensions are reduced.
using DeviceOp = device::DeviceReduce<float, float, float, 4, 3, Fold, InOp, AccOp, false, false>;
using Reference = host::ReferenceReduce<float, float, float, 4, 3, Fold, InOp, AccOp, false, false>;

constexpr ck::index_t kImages = 2, kSize = 14, kChannels = kN;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const auto x = DeviceTensor<float>::random({kImages, kSize, kSize, kChannels});
    auto means = DeviceTensor<float>::output({kChannels});

    // The reference has the same interface, on the host's memory.
    const auto argument_for = [](DeviceOp& op, const void* in, void* out) {
        const auto [in_op, acc_op] = Functors::GetElementwiseOperator(kImages * kSize * kSize);
        return op.MakeArgumentPointer({kImages, kSize, kSize, kChannels},
                                      {kSize * kSize * kChannels, kSize * kChannels, kChannels, 1},
                                      {kChannels}, {1}, /*reduce_dims=*/{0, 1, 2}, /*alpha=*/1,
                                      /*beta=*/0, in, nullptr, out, nullptr, in_op, acc_op);
    };
    run(
        "Ran", *ops[0], [&](DeviceOp& op) { return argument_for(op, x.device(), means.device()); },
        bytes_in(x, means));

    ck::Tensor<float> expected(means.descriptor());
    Reference reference;
    reference.MakeInvokerPointer()->Run(
        argument_for(reference, x.host().data(), expected.data()).get());
    means.verify("the means", expected, kF32Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
