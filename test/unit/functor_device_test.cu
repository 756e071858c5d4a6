// Each functor's call operator as device code, against its formula.
#include "support/device.hpp"
#include "unit/functor_check.hpp"

namespace ck::test {
namespace {

template <class FunctorCall>
__global__ void call_on_each(FunctorCall call, Sample* samples) {
    call(samples[blockIdx.x]);
}

struct OnDevice {
    template <class FunctorCall>
    static void run(const FunctorCall& call, Samples& samples) {
        DeviceMem memory(samples.size() * sizeof(Sample));
        memory.ToDevice(samples.data());
        call_on_each<<<samples.size(), 1>>>(call, static_cast<Sample*>(memory.GetDeviceBuffer()));
        memory.FromDevice(samples.data());
    }
};

class DeviceFunctors : public testing::Test {
    void SetUp() override { skip_without_device(); }
};

TEST_F(DeviceFunctors, FollowTheirFormulasOnNarrowFloats) {
    expect_every_formula<OnDevice, half_t, float, bhalf_t, f8_t>();
}

TEST_F(DeviceFunctors, FollowTheirFormulasOnIntegersAndF64) {
    expect_every_formula<OnDevice, double, std::int32_t, std::int8_t, double>();
}

TEST_F(DeviceFunctors, Requantise) {
    expect_every_requantising_formula<OnDevice, std::int8_t, std::int32_t, std::int32_t>();
}

}  // namespace
}  // namespace ck::test
