// E = A B in f16: the whole life of a call, with the instance that takes every problem.
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"

#include "gemm_problem.hpp"
#include "timing.hpp"

using namespace example;
using ck::tensor_operation::device::DeviceGemm;
using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
using ck::tensor_operation::element_wise::PassThrough;

// The type says what to compute: the layouts of A, B and E, their types, and a functor for each.
using DeviceOp = DeviceGemm<Row, Col, Row, F16, F16, F16, PassThrough, PassThrough, PassThrough>;

int main(int argc, char** argv) try {
    CommandLine command_line(argc, argv, "[M N K]");
    const GemmSize size = take_gemm_size(command_line);
    command_line.expect_end();

    // The factory lists the precompiled instances of that type. The first picks its own kernel.
    const auto ops = DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);
    DeviceOp& op = *ops[0];

    // An argument is one problem: device pointers, sizes, strides in elements, and functors.
    GemmProblem gemm(size);
    const auto argument = op.MakeArgumentPointer(
        gemm.a.device(), gemm.b.device(), gemm.e.device(), size.m, size.n, size.k,
        /*stride_a=*/size.k, /*stride_b=*/size.k, /*stride_c=*/size.n, {}, {}, {});
    if (!op.IsSupportedArgument(argument.get())) {
        throw std::runtime_error(op.GetRefusalReason(argument.get()));
    }

    // An invoker runs it. Without `kTimed`, it enqueues the work once and does not wait.
    const float milliseconds = op.MakeInvokerPointer()->Run(argument.get(), kTimed);
    print_speed("Ran", op.GetKernelName(argument.get()), milliseconds, size.flops());

    return gemm.verify([](float product, auto /*row*/, auto /*column*/) { return product; });
} catch (const std::exception& error) {
    return fail(error);
}
