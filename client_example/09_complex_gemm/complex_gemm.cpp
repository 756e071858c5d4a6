// C = A B for complex f32 matrices, whose real and imaginary parts are held apart.
#include "ck/library/reference_tensor_operation/cpu/reference_cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

// This interface names no types or layouts, so the factory's tag does.
using DeviceOp = device::DeviceCGemm<PassThrough, PassThrough, PassThrough>;
using Signature = device::instance::GemmSignature<float, float, float, Row, Col, Row>;
using Reference = host::ReferenceCGemm<float, float, float, PassThrough, PassThrough, PassThrough>;
using Part = DeviceTensor<float>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops =
        device::instance::DeviceOperationInstanceFactory<DeviceOp, Signature>::GetInstances();
    require_device(ops);

    const Part a_real = Part::random(row_major(kM, kK));
    const Part a_imaginary = Part::random(row_major(kM, kK));
    const Part b_real = Part::random(column_major(kK, kN));
    const Part b_imaginary = Part::random(column_major(kK, kN));
    Part c_real = Part::output(row_major(kM, kN));
    Part c_imaginary = Part::output(row_major(kM, kN));
    const ck::DeviceMem workspace(ops[0]->GetWorkspaceSize(kM, kN, kK, kK, kK, kN));

    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a_real.device(), a_imaginary.device(), b_real.device(),
                                      b_imaginary.device(), c_real.device(), c_imaginary.device(),
                                      workspace.GetDeviceBuffer(), kM, kN, kK, /*stride_a=*/kK,
                                      /*stride_b=*/kK, /*stride_c=*/kN, {}, {}, {});
    };
    run("Ran", *ops[0], make_argument, 4 * kFlops);

    ck::Tensor<float> real(c_real.descriptor());
    ck::Tensor<float> imaginary(c_imaginary.descriptor());
    Reference::MakeInvoker().Run(Reference::MakeArgument(a_real.host(), a_imaginary.host(),
                                                         b_real.host(), b_imaginary.host(), real,
                                                         imaginary, {}, {}, {}));
    c_real.verify("the real part", real, kF32Tolerance);
    c_imaginary.verify("the imaginary part", imaginary, kF32Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
