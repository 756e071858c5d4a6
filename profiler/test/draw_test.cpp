#include "benchmark/draw/draw.hpp"

#include <gmock/gmock.h>

#include <set>

#include "common/text.hpp"
#include "profile/command.hpp"

namespace ck::profiler {
namespace {

std::vector<std::string> commands_of(const std::vector<Workload>& workloads) {
    std::vector<std::string> commands(workloads.size());
    std::ranges::transform(workloads, commands.begin(), &Workload::command);
    return commands;
}

TEST(DrawOfAll, ASeedDecidesIt) {
    const std::vector<std::string> commands = commands_of(draw_workloads({"all=20"}, 3));
    EXPECT_EQ(commands.size(), 20U);
    EXPECT_EQ(commands, commands_of(draw_workloads({"all=20"}, 3)));
    EXPECT_NE(commands, commands_of(draw_workloads({"all=20"}, 4)));
}

TEST(DrawOfAll, EachFamilyHasItsShareWhateverTheSeed) {
    for (const std::uint32_t seed : {1, 2}) {
        std::map<std::string, int> rows;
        for (const Workload& workload : draw_workloads({"all=150"}, seed))
            ++rows[workload.op->family.starts_with("Conv") ? "Convolution" : workload.op->family];
        EXPECT_THAT(rows, testing::IsSupersetOf(
                              std::map<std::string, int>{{"GEMM", 31},
                                                         {"GEMM with an epilogue", 26},
                                                         {"Convolution", 30},
                                                         {"Pooling", 5},
                                                         {"Reduction and normalisation", 19}}));
    }
}

TEST(DrawOfAll, ReachesEveryOpTypeAndLayout) {
    // The two forms of a convolution are one op.
    const auto name_of = [](const Op& op) {
        return op.name.substr(
            op.family.starts_with("Conv") ? op.name.find('_', op.name.find("conv")) : 0);
    };
    std::set<std::string> seen;
    for (const Workload& workload : draw_workloads({"all=6000"}, 1)) {
        seen.insert(name_of(*workload.op));
        for (const char* name : {"type", "layout"})
            seen.insert(workload.op->parameter(name).spell(workload.arguments.at(name)));
    }
    for (const Op& op : all_ops()) EXPECT_THAT(seen, testing::Contains(name_of(op)));
    EXPECT_THAT(seen, testing::IsSupersetOf({"f16", "bf16", "f32", "f64", "i8", "f8", "bf8",
                                             "f16_f8_f16", "f32_as_bf16", "rr", "rc", "cr", "cc",
                                             "interleaved", "ng", "ngc", "gnc"}));
}

TEST(DrawOfAll, EachCommandStatesItsRow) {
    for (const Workload& workload : draw_workloads({"all=150"}, 5)) {
        const std::vector<std::string> words = split(workload.command(), ' ');
        const Problem stated = read_problem(*workload.op, {words.begin() + 2, words.end()});
        const Problem drawn = workload.problem();
        EXPECT_EQ(stated.inputs.front().strides, drawn.inputs.front().strides)
            << workload.command();
        EXPECT_EQ(stated.bytes_moved(), drawn.bytes_moved()) << workload.command();
        EXPECT_EQ(stated.constants, drawn.constants) << workload.command();
    }
}

}  // namespace
}  // namespace ck::profiler
