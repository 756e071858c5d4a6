#pragma once

#include <gtest/gtest.h>

#include "emulator/emulator.hpp"

namespace ck::emulator {

/// Runs once on each chip, whatever CK_EMULATED_CHIP says.
class ChipTest : public testing::TestWithParam<ChipModel> {
  protected:
    ChipTest() { settings().chip = GetParam(); }
    ~ChipTest() override { settings() = saved_; }

    static int lanes() { return GetParam().lanes; }
    static Family family() { return GetParam().family; }

  private:
    Settings saved_ = settings();
};

inline void PrintTo(const ChipModel& chip, std::ostream* stream) { *stream << chip.name; }

// NOLINTBEGIN(bugprone-macro-parentheses): a type's name.
#define CK_CHIP_SUITE(Suite) \
    using Suite = ChipTest;  \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(kChips), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace ck::emulator
