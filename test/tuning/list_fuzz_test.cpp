// Damaged lists of commands and of workloads are either read, or refused by name.
#include "benchmark/workload_list.hpp"
#include "folder.hpp"
#include "support/device.hpp"
#include "support/messages.hpp"
#include "support/mutation.hpp"
#include "support/number_type.hpp"
#include "tune/command_list.hpp"

namespace ck::test {
namespace {

/// `count_in(stream, name)` reads a list and says how long it is.
void expect_read_or_named(const std::vector<std::string>& texts, const auto& count_in) {
    int read = 0;
    for_random_cases(1000, [&](Dice& dice, bool /*is_small*/) {
        std::istringstream list(mutant_of(texts, dice));
        try {
            EXPECT_GT(count_in(list, "my list"), 0U) << list.str();
            ++read;
        } catch (const std::runtime_error& error) {
            EXPECT_TRUE(mentions(error.what(), {"my list"})) << list.str();
        }
    });
    EXPECT_GT(read, 0);
}

TEST(Fuzz, AListOfCommands) {
    if (device_count() == 0 || !f16().built) GTEST_SKIP() << "needs a device and f16";
    std::vector<std::string> lines;
    for (const profiler::Op& op : profiler::all_ops()) {
        lines.push_back("ckProfiler " + op.command_line(op.initial_arguments()) + "\n");
    }
    for (const std::string& statement : values_of(version_1_file(), "problem")) {
        lines.push_back("[rank 0] ckProfiler problem " + statement + "  # a kernel\n");
    }
    expect_read_or_named(lines, [](std::istream& list, const std::string& name) {
        return profiler::read_command_list(list, name).problems.size();
    });
}

TEST(Fuzz, AListInUtf16IsNamed) {
    std::istringstream list("\xFF\xFE");
    EXPECT_TRUE(throws([&] { profiler::read_workloads(list, "my list"); }, {"my list", "UTF-16"}));
}

TEST(Fuzz, AListOfWorkloads) {
    const std::string header = "class\top\tshape\ttarget\tlayout\n";
    expect_read_or_named({header + "large\tgemm_bf16\t3 4 5\t1.25\tcr # why\n",
                          header + "rows\tlayernorm\t64x128\n\"maps\"\tbroadcast_add\t7 9\t-\n",
                          header + "pools\tmax_pool2d\t32 64 112 3 2\t1\n"},
                         [](std::istream& list, const std::string& name) {
                             return profiler::read_workloads(list, name).size();
                         });
}

}  // namespace
}  // namespace ck::test
