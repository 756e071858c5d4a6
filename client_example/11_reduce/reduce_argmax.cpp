// The largest value of each row, and its column.
#include "ck/library/reference_tensor_operation/cpu/reference_reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

// The last parameter asks for the indices.
using DeviceOp = device::DeviceReduce<F16, F16, F16, 2, 1, ck::reduce::Max, PassThrough,
                                      PassThrough, false, true>;
using Reference = host::ReferenceReduce<F16, F16, F16, 2, 1, ck::reduce::Max, PassThrough,
                                        PassThrough, false, true>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix x = Matrix::random(row_major(kM, kN));
    auto largest = DeviceTensor<F16>::output({kM});
    auto columns = DeviceTensor<I32>::output({kM});

    const auto argument_for = [](DeviceOp& op, const void* in, void* out, void* indices) {
        return op.MakeArgumentPointer({kM, kN}, {kN, 1}, {kM}, {1}, /*reduce_dims=*/{1},
                                      /*alpha=*/1, /*beta=*/0, in, nullptr, out, indices, {}, {});
    };
    const auto make_argument = [&](DeviceOp& op) {
        return argument_for(op, x.device(), largest.device(), columns.device());
    };
    run("Ran", *ops[0], make_argument, bytes_in(x, largest, columns));

    ck::Tensor<F16> expected(largest.descriptor());
    ck::Tensor<I32> expected_columns(columns.descriptor());
    Reference reference;
    reference.MakeInvokerPointer()->Run(
        argument_for(reference, x.host().data(), expected.data(), expected_columns.data()).get());
    largest.verify("the largest values", expected, 0);
    columns.verify("their columns", expected_columns, 0);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
