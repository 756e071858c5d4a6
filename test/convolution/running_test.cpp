// Timed runs, repeated runs and workspaces.
#include "convolution/fixture.hpp"
#include "support/contracts.hpp"

namespace ck::test::conv {
namespace {

CK_CONVOLUTION_SUITE(Running, ConvolutionTest, kEveryDirection, &f16());
CK_CONVOLUTION_SUITE(Repeating, ConvolutionTest, kEveryDirection, &f32());

/// Every tensor goes through the workspace.
Problem copied() { return small_problems(Shape::Arbitrary).at(2); }

/// Kernels split its sums, in every direction.
Problem deep() {
    const index_t channels = kOnEmulator ? 40 : 256;
    return {.images = 4, .c = channels, .k = channels, .windows = image(4, 4, 3)};
}

/// A problem for each way in which the work is shared out, with a first D that is E itself.
Problems problems_in_place() {
    Problems problems = one_of_each_shape();
    problems.insert(problems.begin(), {deep(), copied()});
    for (Problem& problem : problems) problem.ds = {kInPlace, kPerChannel};
    return problems;
}

TEST_P(Repeating, RunsRepeatBitForBit) {
    for (Problem problem : thinned(shared(problems_in_place(), 3), 9)) {
        problem.data = Data::Reals;
        expect_right(fused(), problem, run_to_the_same_bits);
    }
}

// If it were not written, Run would have allocated scratch in its place.
TEST_P(Running, AWorkspaceThatIsGivenIsUsed) {
    bool any_was_given = false;
    expect_right(plain(), copied(), [&](const Call& call) {
        call.run();
        if (call.argument.p_workspace_ == nullptr) return;
        any_was_given = true;
        EXPECT_TRUE(has_written_its_workspace(call)) << call.instance.name;
    });
    if (!any_was_given) GTEST_SKIP() << "no instance asks for a workspace";
}

TEST_P(Running, TheLogNamesTheKernel) {
    expect_right(plain(), copied(), [](const Call& call) {
        testing::internal::CaptureStderr();
        call.run({.log_level_ = 1});
        EXPECT_TRUE(
            mentions(testing::internal::GetCapturedStderr(), {call.kernel(), "convolution"}));
    });
}

}  // namespace
}  // namespace ck::test::conv

std::vector<ck::test::Sample> ck::test::contract_samples() {
    using namespace conv;
    Problems problems = problems_in_place();
    if (kOnEmulator) problems = {problems[1]};
    std::vector<Sample> samples;
    for (Problem problem : problems) {
        problem.data = Data::Reals;
        for (const Direction direction : kEveryDirection) {
            samples.push_back(sample_of<Trial>(fused_family(direction, f16()), problem));
        }
    }
    return samples;
}
