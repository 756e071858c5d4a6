// What the tests of the passes share: a device to launch on, and random choices.
#pragma once

#include "core/recipe/passes.hpp"
#include "support/dice.hpp"
#include "support/elements.hpp"

namespace ck::test {

class PassTest : public testing::Test {
  protected:
    void SetUp() override {
        const auto device = runtime::current_device();
        if (!device) GTEST_SKIP() << device.refusal().reason;
        device_ = *device;
    }

    core::Launch launch() const {
        return {.device = *device_, .plan = {}, .workspace = nullptr, .stream = nullptr};
    }

    Dice dice_{1};

  private:
    const runtime::Device* device_ = nullptr;
};

}  // namespace ck::test
