// E[m0, m1, n0, n1] = alpha sum(A[m0, m1, k0, k1] B[n0, n1, k0, k1]) + beta D[m0, m1, n0, n1], with
// strides that no single matrix could describe.
#include "ck/library/reference_tensor_operation/cpu/reference_batched_contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction_bilinear.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;
using element_wise::PassThrough;

using Ds = ck::Tuple<float>;
using Epilogue = element_wise::Bilinear;
using DeviceOp = device::DeviceContractionMultipleD<2, 2, 2, float, float, Ds, float, PassThrough,
                                                    PassThrough, Epilogue>;
using Reference = host::ReferenceBatchedContraction<0, 2, 2, 2, float, float, Ds, float, float,
                                                    PassThrough, PassThrough, Epilogue>;
using Sizes = std::vector<ck::index_t>;

constexpr ck::index_t kM0 = 3, kM1 = kM / kM0, kN0 = 4, kN1 = kN / kN0, kK0 = 2, kK1 = kK / kK0;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    // A is stored as [m0, k0, m1, k1], B as [k0, k1, n0, n1], and D and E as [n0, m0, m1, n1].
    const Sizes a_lengths{kM0, kM1, kK0, kK1};
    const Sizes a_strides{kM1 * kK, kK1, kM1 * kK1, 1};
    const Sizes b_lengths{kN0, kN1, kK0, kK1};
    const Sizes b_strides{kN1, 1, kK1 * kN, kN};
    const Sizes e_lengths{kM0, kM1, kN0, kN1};
    const Sizes e_strides{kM1 * kN1, kN1, kM * kN1, 1};
    const auto a = DeviceTensor<float>::random({a_lengths, a_strides});
    const auto b = DeviceTensor<float>::random({b_lengths, b_strides});
    const auto d = DeviceTensor<float>::random({e_lengths, e_strides});
    auto e = DeviceTensor<float>::output({e_lengths, e_strides});

    const Epilogue epilogue{/*alpha=*/0.5F, /*beta=*/2};
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer(a.device(), b.device(), {d.device()}, e.device(), a_lengths,
                                      a_strides, b_lengths, b_strides, {e_lengths}, {e_strides},
                                      e_lengths, e_strides, {}, {}, epilogue);
    };
    run("Ran", *ops[0], make_argument, kFlops);

    ck::Tensor<float> expected(e.descriptor());
    Reference::MakeInvoker().Run(
        Reference::MakeArgument(a.host(), b.host(), {d.host()}, expected, {}, {}, epilogue));
    e.verify("E", expected, kF32Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
