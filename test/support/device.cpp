#include "support/device.hpp"

namespace ck::test {

int device_count() {
    int count = 0;
    return hipGetDeviceCount(&count) == hipSuccess ? count : 0;
}

void skip_without_device() {
    if (device_count() == 0) GTEST_SKIP() << "no device was found";
    if (hipDeviceSynchronize() != hipSuccess) {
        ASSERT_GT(testing::UnitTest::GetInstance()->failed_test_count(), 0)
            << "the device is unusable: " << hipGetErrorString(hipDeviceSynchronize());
        GTEST_SKIP() << "an earlier test made the device fault";
    }
}

void Delay::enqueue(hipStream_t stream) const {
    for (int pass = 0; kOnGpu && pass < 12; ++pass) {
        HIP_CHECK_ERROR(
            hipMemsetAsync(ballast_.GetDeviceBuffer(), 0, ballast_.GetBufferSize(), stream));
    }
}

void in_fresh_process(const std::function<void()>& body) {
    const auto run_and_exit = [&] {
        body();
        // A death test's process prints no failures by itself.
        const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
        for (int part = 0; part < result.total_part_count(); ++part) {
            std::fprintf(stderr, "%s\n", result.GetTestPartResult(part).message());
        }
        std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
    };
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // Starts the program anew; the other forks.
    EXPECT_EXIT(run_and_exit(), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}  // namespace ck::test
