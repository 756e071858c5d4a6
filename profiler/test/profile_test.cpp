#include "profile/profile.hpp"

#include "harness/verifier.hpp"
#include "test/fakes.hpp"

namespace ck::profiler {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Profile : public NeedsDevice {
  protected:
    /// The error that ends the run, or nothing.
    std::string run(const std::vector<Fake>& fakes, const ProfileOptions& options = {}) {
        try {
            profile(fake_problem(fakes), options, out_);
            return "";
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }
    std::string output() const { return out_.str(); }

  private:
    std::ostringstream out_;
};

TEST_F(Profile, TheFastestInstanceWins) {
    EXPECT_EQ(run({{"slow", Flaw::None, 2}, {"quick", Flaw::None, 0.5}, {"picky", Flaw::Refuses}}),
              "");
    // 2 * 70 * 90 * 32 operations, and 2 * (70 * 32 + 32 * 90 + 90 + 2 * 70 * 90) bytes.
    EXPECT_THAT(output(),
                HasSubstr("\nBest Perf: 0.5 ms, 0.0008064 TFlops, 0.07124 GB/s, quick\n"));
    EXPECT_THAT(output(), HasSubstr("\nfound 3 instances\n"));
    EXPECT_THAT(output(), HasSubstr("\npicky does not support this problem\n    K is too odd\n"));
}

TEST_F(Profile, FailsIfEveryInstanceRefuses) {
    EXPECT_EQ(run({{"one", Flaw::Refuses}, {"two", Flaw::Refuses}}),
              "no instance supports this problem");
    EXPECT_THAT(output(), Not(HasSubstr("Perf")));
}

TEST_F(Profile, AWrongInstanceNeverWins) {
    EXPECT_EQ(run({{"right", Flaw::None, 2},
                   {"idle", Flaw::WritesNothing, 0.1F},  // It must not inherit the right result.
                   {"wrong", Flaw::SpoilsLastElement, 0.2F},
                   {"broken", Flaw::Throws},
                   {"instant", Flaw::None, 0}}),
              "4 of 5 instances failed");
    EXPECT_THAT(output(), ContainsRegex("Best Perf: 2 ms, [^\n]*, right\n"));
    EXPECT_THAT(output(), HasSubstr("idle FAILED\n    6300 of 6300 checked elements are wrong"));
    EXPECT_THAT(output(),
                HasSubstr("wrong FAILED\n    1 of 6300 checked elements are wrong: E[69][89]"));
    EXPECT_THAT(output(), HasSubstr("broken FAILED\n    the launch failed"));
}

TEST_F(Profile, TheSmallestSampleFindsAWrongCorner) {
    EXPECT_EQ(run({{"wrong", Flaw::SpoilsLastElement}}, {.samples = 1}), "1 of 1 instances failed");
    EXPECT_THAT(output(), ContainsRegex("checking [12][0-9] of the 6300 elements"));
    EXPECT_THAT(output(), Not(HasSubstr("Perf")));
}

TEST_F(Profile, NamesNoBestWithoutTiming) {
    EXPECT_EQ(run({{"right"}}, {.timing = {}}), "");
    EXPECT_THAT(output(), HasSubstr("Correct: right\n"));
    EXPECT_THAT(output(), Not(HasSubstr("Perf")));
}

TEST_F(Profile, TheCheckTellsTheGeluFormsApart) {
    const Problem tanh_form = small_gemm("tanh");
    const Buffers buffers(tanh_form, Fill::Reals, 1);
    const Instance instance = tanh_form.instances().front();
    instance.invoker->Run(instance.make_argument(buffers.set(0)).get());
    const auto fault_as = [&](const Problem& problem) {
        const Verifier verifier(problem, buffers.patterns(), {.samples = 1000});
        return verifier.fault(buffers);
    };
    EXPECT_EQ(fault_as(tanh_form), "");
    EXPECT_THAT(fault_as(small_gemm("sigmoid")), HasSubstr("elements are wrong"));
}

}  // namespace
}  // namespace ck::profiler
