// Every op's description, against the library and against the figures that follow from its shape.
#include "benchmark/workload_list.hpp"
#include "profile/profile.hpp"
#include "test/fakes.hpp"

namespace ck::profiler {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

/// Small sizes that all differ, so that two axes cannot be mistaken for each other.
Arguments small_arguments(const Op& op) {
    Arguments arguments = op.initial_arguments();
    index_t length = op.shape.size() > 4 ? 2 : 13;
    for (const std::string& size : op.shape) {
        if (arguments.contains(size)) arguments[size] = length++;
    }
    if (op.name.starts_with("conv2d")) {
        for (const char* channels : {"c", "k"}) arguments[channels] *= arguments.at("groups");
    } else if (arguments.contains("rank")) {
        arguments.lists = {{"filter", {2, 3}},   {"input", {7, 8}},    {"stride", {2, 1}},
                           {"dilation", {1, 2}}, {"left-pad", {0, 1}}, {"right-pad", {2, 0}}};
    }
    return arguments;
}

/// Expects instance 0 to pass, and to win against quicker ones that get any output wrong.
void expect_only_the_right_instance_to_win(const Problem& problem) {
    std::vector<Fake> fakes{{"right", Flaw::None, 2}, {"idle", Flaw::WritesNothing}};
    for (std::size_t i = 0; i < problem.outputs.size(); ++i) {
        fakes.push_back(
            {"spoils " + problem.outputs[i].tensor.name, Flaw::SpoilsLastElement, 1, i});
    }
    std::ostringstream out;
    EXPECT_THROW(profile(with_fakes(problem, fakes), {}, out), std::runtime_error);
    EXPECT_THAT(
        out.str(),
        testing::AnyOf(ContainsRegex("(Best Perf|best perf)[^\n]* 2 ms, [^\n]*, right[,\n]"),
                       HasSubstr("parameters:\nname: right\navg_time: 2\n")));
    for (const Fake& fake : std::span(fakes).subspan(1)) {
        EXPECT_THAT(out.str(), HasSubstr(fake.name + " FAILED"));
    }
}

class EachOp : public testing::TestWithParam<const Op*> {
  protected:
    void SetUp() override { test::skip_without_device(); }
};

TEST_P(EachOp, OnlyTheRightInstanceWins) {
    const Op& op = *GetParam();
    const Parameter& types = op.parameter("type");
    const Parameter& layouts = op.parameter("layout");
    Arguments arguments = small_arguments(op);
    int built = 0;
    // Every type and every layout has a turn, and so have each form of FastGelu, padded strides and
    // misaligned tensors.
    for (std::size_t turn = 0; turn < std::max(types.words.size(), layouts.words.size()); ++turn) {
        arguments["type"] = static_cast<index_t>(turn % types.words.size());
        arguments["layout"] = static_cast<index_t>(turn % layouts.words.size());
        if (arguments.contains("gelu")) arguments["gelu"] = static_cast<index_t>(turn % 2);
        if (arguments.contains("gap")) arguments["gap"] = static_cast<index_t>(turn % 3);
        arguments["offset"] = static_cast<index_t>(turn / 2 % 2);
        const Problem problem = op.make_problem(arguments);
        if (problem.instances().empty()) continue;
        SCOPED_TRACE(types.spell(arguments["type"]) + " " + layouts.spell(arguments["layout"]));
        expect_only_the_right_instance_to_win(problem);
        ++built;
    }
    if (built == 0) GTEST_SKIP() << "none of its types is built";
}

std::vector<const Op*> every_op() {
    std::vector<const Op*> ops;
    for (const Op& op : all_ops()) ops.push_back(&op);
    return ops;
}

INSTANTIATE_TEST_SUITE_P(Ops, EachOp, testing::ValuesIn(every_op()),
                         [](const auto& op) { return op.param->name; });

Problem problem_of(const std::string& op, const std::string& shape) {
    std::istringstream list("class\top\tshape\nany\t" + op + "\t" + shape);
    const Workload workload = read_workloads(list, "list").front();
    return workload.op->make_problem(workload.arguments);
}

TEST(Shapes, GroupsAreUneven) {
    const Problem problem = problem_of("grouped_gemm", "4 16 5 6");
    EXPECT_THAT(std::get<Extents>(problem.constants.at("group_rows")), ElementsAre(4, 10, 16, 22));
    EXPECT_EQ(problem.flops, 2 * 52 * 5 * 6);
    EXPECT_EQ(problem.bytes_moved(), 2 * ((52 * 6) + (4 * 6 * 5) + (52 * 5)));
}

TEST(Shapes, APermutedOutputHasItsRowsBetweenTheBatchAxes) {
    const Problem problem = problem_of("batched_gemm_permute", "2 3 5 7 11");
    EXPECT_THAT(problem.inputs[1].strides, ElementsAre(3 * 77, 77, 7, 1));
    EXPECT_THAT(problem.outputs[0].tensor.strides, ElementsAre(5 * 21, 7, 21, 1));
}

TEST(Shapes, AContractionIsInterleaved) {
    const Problem problem = problem_of("contraction_bilinear", "2 3 5 7 11 13");
    EXPECT_THAT(problem.inputs[0].strides, ElementsAre(11 * 39, 13, 39, 1));
    EXPECT_THAT(problem.inputs[1].strides, ElementsAre(11 * 91, 13, 91, 1));
    EXPECT_THAT(problem.outputs[0].tensor.strides, ElementsAre(5 * 21, 7, 21, 1));
    EXPECT_EQ(problem.flops, 2 * 6 * 35 * 143);
}

TEST(Shapes, ScalesCountOnceAndAComplexProductFourTimes) {
    EXPECT_EQ(problem_of("gemm_fp8_multiply_multiply", "3 5 7").bytes_moved(),
              21 + 35 + (4 * (3 + 5)) + (2 * 15));
    EXPECT_EQ(problem_of("cgemm_fp16", "3 5 7").flops, 8 * 105);
}

TEST(Shapes, ASquareConvolutionCountsTheChannelsOfAllGroups) {
    const Problem problem = problem_of("conv2d_fwd_add_bias_relu", "2 12 9 15 5 2 3");
    EXPECT_THAT(problem.inputs[0].lengths, ElementsAre(2, 9, 9, 3, 4));
    EXPECT_THAT(problem.inputs[1].lengths, ElementsAre(3, 5, 5, 5, 4));
    EXPECT_THAT(problem.inputs[2].strides, ElementsAre(25 * 15, 5 * 15, 15, 5, 1));
    EXPECT_THAT(problem.inputs[3].strides, ElementsAre(0, 0, 0, 5, 1));
    EXPECT_EQ(problem.flops, 2 * (2 * 25 * 15) * (25 * 4));
    for (const char* op : {"conv2d_bwd_data", "conv2d_bwd_weight"})
        EXPECT_DOUBLE_EQ(problem_of(op, "2 12 9 15 5 2 3").flops, problem.flops) << op;
}

TEST(Shapes, ConvolutionsLieInTheirLayouts) {
    const Op& op = *std::ranges::find(all_ops(), "grouped_conv_fwd", &Op::name);
    Arguments arguments = op.initial_arguments();
    ASSERT_TRUE(
        op.read(op.shape, Form{"1", "2", "3", "4", "5", "6", "7", "1", "1", "0", "0"}, arguments));
    // x is (N, W, G, C), which is 3 x 7 x 2 x 5, and w is (G, K, X, C), which is 2 x 4 x 6 x 5.
    for (const auto& [layout, x, w] :
         {std::tuple{"ng", Extents{70, 10, 5, 1}, Extents{120, 30, 5, 1}},
          {"gn", {35, 5, 105, 1}, {120, 30, 5, 1}},
          {"ngc", {70, 1, 35, 7}, {120, 30, 5, 1}},
          {"gnc", {35, 1, 105, 7}, {120, 30, 1, 6}}}) {
        arguments["layout"] = op.parameter("layout").parse(layout);
        const Problem problem = op.make_problem(arguments);
        EXPECT_EQ(problem.inputs[0].strides, x) << layout;
        EXPECT_EQ(problem.inputs[1].strides, w) << layout;
    }
}

// If results were nearly all 0 or saturated, a wrong kernel could pass.
TEST(Data, RequantisedResultsUseTheRangeOfI8) {
    for (const char* shape : {"1 1000 16", "1 1000 4096"}) {
        const Problem problem = problem_of("gemm_int8_requant", shape);
        const std::array inputs{Pattern(problem.inputs[0], 0, Fill::Reals),
                                Pattern(problem.inputs[1], 1, Fill::Reals)};
        const std::vector<double> row = problem.outputs[0].expected(inputs, {{0, 0}, 1000});
        EXPECT_GT(std::ranges::count_if(row, [](double x) { return x > 5 && x < 127; }), 350)
            << shape;
    }
}

}  // namespace
}  // namespace ck::profiler
