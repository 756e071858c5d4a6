// Runs the C++ of the README and the manual. Each test declares what a block takes for granted,
// includes the block and checks its result. A block's own #include then finds its header read.
#include <filesystem>

#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_forward.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"
#include "ck/library/tensor_operation_instance/tuning.hpp"
#include "ck/library/utility/check_err.hpp"
#include "ck/library/utility/host_tensor_generator.hpp"
#include "support/device.hpp"

namespace ck::test {
namespace {

using namespace tensor_operation::device;
using namespace tensor_operation::device::instance;
using namespace tensor_operation::element_wise;
using namespace tensor_operation::host;
using namespace tensor_layout::convolution;
using Row = tensor_layout::gemm::RowMajor;
using Col = tensor_layout::gemm::ColumnMajor;
using F16 = half_t;

/// Device memory that starts with one value throughout.
class Halves {
  public:
    explicit Halves(int count, float value = -1) : memory_(count * sizeof(F16)) {
        memory_.SetValue(type_convert<F16>(value));
    }

    operator void*() const { return memory_.GetDeviceBuffer(); }

    /// A negative index counts from the end.
    float at(int index) const {
        std::vector<F16> values(memory_.GetBufferSize() / sizeof(F16));
        memory_.FromDevice(values.data());
        return type_convert<float>(index < 0 ? values.end()[index] : values[index]);
    }

  private:
    DeviceMem memory_;
};

class OnDevice : public testing::Test {
    void SetUp() override {
#ifndef CK_ENABLE_FP16
        GTEST_SKIP() << "f16 is not built";
#endif
        skip_without_device();
    }
};

TEST_F(OnDevice, Readme) {
    const int M = 3, N = 5, K = 8;
    const Halves a(M * K, 1), b(N * K, 2), bias(N, 3), residual(M * N, 4), e(M * N);
#include "README_1.inc"
    EXPECT_EQ(e.at(-1), 23);
}

TEST_F(OnDevice, GettingStarted) {
#ifndef CK_ENABLE_FP32
    GTEST_SKIP() << "f32 is not built";
#endif
    const std::string program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("docs_first_program");
    EXPECT_EQ(std::system(("test \"$('" + program + "')\" = '4 5 10 11'").c_str()), 0);
}

TEST_F(OnDevice, Convolution) {
    const int n = 1, c = 2, k = 3;
    const Halves x(56 * 56 * c, 1), w(k * 9 * c, 1), bias(k, -10), y(56 * 56 * k);
#include "convolution_1.inc"
    EXPECT_EQ(y.at(57 * k), 9 * c - 10);
    EXPECT_EQ(y.at(-1), 0);  // Only four taps meet a corner.
}

TEST_F(OnDevice, Reductions) {
    const Halves x(8 * 12 * 197, 1), y(8 * 12 * 197);
    hipStream_t stream = nullptr;
#include "reductions_1.inc"
    EXPECT_NEAR(y.at(-1), 1 / 197.0, 1e-5);
}

TEST_F(OnDevice, Pooling) {
    const int n = 1, c = 2;
    const Halves x(112 * 112 * c, -3), y(56 * 56 * c);
#include "pooling_1.inc"
    EXPECT_EQ(y.at(0), -3);
    EXPECT_EQ(y.at(-1), -3);
}

TEST_F(OnDevice, ElementwiseAndTuning) {
    const int m = 3, n = 5;
    const Halves x(m * n, 1), bias(n, 2), y(m * n);
#include "elementwise_1.inc"
    EXPECT_EQ(y.at(-1), 3);

    HIP_CHECK_ERROR(hipMemset(y, 0, sizeof(F16) * m * n));
#include "tuning_1.inc"
    EXPECT_EQ(y.at(-1), 3);
}

TEST(OnHost, GemmFamily) {
#include "gemm-family_1.inc"
#ifdef CK_ENABLE_FP32
    EXPECT_FALSE(ops.empty());
#else
    EXPECT_TRUE(ops.empty());
#endif
}

TEST(OnHost, Epilogues) {
#include "epilogues_1.inc"
    float y = 0;
    AddSoftCap{}(y, 20.F, 10.F);
    EXPECT_NEAR(y, 30 * std::tanh(1.0), 1e-4);
}

TEST(OnHost, References) {
    const int m = 3, n = 5, k = 8;
    const std::vector<float> found(std::size_t{m} * n, 2 * 2 * k);
#include "references_1.inc"
    EXPECT_TRUE(same);
}

}  // namespace
}  // namespace ck::test
