#include "support/dice.hpp"

#include <gtest/gtest.h>

namespace ck::test {

void for_random_cases(int usual_count,
                      const std::function<void(Dice& dice, bool is_small)>& check) {
    const char* const cases = std::getenv("CK_TEST_CASES");
    const char* const seed = std::getenv("CK_TEST_SEED");
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    Dice seeds(std::hash<std::string>()(std::string(test.test_suite_name()) + test.name() + ' ' +
                                        (seed != nullptr ? seed : "0")));

    const int count = cases != nullptr ? std::stoi(cases) : usual_count;
    for (int index = 0; index < count; ++index) {
        Dice dice(seeds.bits());
        const bool is_small = cases != nullptr && !dice.one_in(4);
        check(dice, is_small);
    }
    if (cases == nullptr) return;
    std::printf("%d random cases\n", count);  // script/stress adds these up.
    std::fflush(stdout);
}

}  // namespace ck::test
