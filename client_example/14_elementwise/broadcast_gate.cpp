// A functor of your own, with one input broadcast along the rows and one along the columns.
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"

#include "small_problem.hpp"

using namespace example;
using namespace ck::tensor_operation;

/// sigmoid(x + bias) weight
struct Gate : element_wise::Composed<Gate> {
    CK_INLINE constexpr auto GetSteps() const {
        return element_wise::Steps<>{}.add().sigmoid().multiply();
    }
};

using DeviceOp = device::DeviceElementwise<ck::Tuple<F16, F16, float>, ck::Tuple<F16>, Gate, 2>;

int main(int argc, char** argv) try {
    CommandLine(argc, argv, "").expect_end();
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    require_device(ops);

    const Matrix x = Matrix::random(row_major(kM, kN), 4);
    const Matrix bias = Matrix::random(row_major(1, kN));
    const auto weights = DeviceTensor<float>::random(row_major(kM, 1));
    Matrix y = Matrix::output(row_major(kM, kN));

    // A stride of 0 repeats an input.
    const auto make_argument = [&](DeviceOp& op) {
        return op.MakeArgumentPointer({kM, kN}, {{{kN, 1}, {0, 1}, {1, 0}}}, {{{kN, 1}}},
                                      {x.device(), bias.device(), weights.device()}, {y.device()},
                                      Gate{});
    };
    run("Ran", *ops[0], make_argument, Bytes{2.0 * sizeof(F16) * kM * kN});

    ck::Tensor<F16> expected(y.descriptor());
    for (int m = 0; m < kM; ++m) {
        for (int n = 0; n < kN; ++n) {
            expected(m, n) =
                ck::type_convert<F16>(weights(m, 0) / (1 + std::exp(-x(m, n) - bias(0, n))));
        }
    }
    y.verify("Y", expected, kF16Tolerance);
    return kVerified;
} catch (const std::exception& error) {
    return fail(error);
}
