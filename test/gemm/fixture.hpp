// The fixture of the GEMM tests, whose parameter is the type of A.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "gemm/trial.hpp"
#include "support/device.hpp"
#include "support/messages.hpp"

namespace ck::test {

/// An instance with an argument made from a trial.
struct Call {
    const Instance& instance;
    BaseArgument& argument;
    Trial& trial;

    bool is_supported() const { return instance.op->IsSupportedArgument(&argument); }
    float run(const StreamConfig& config = {}) const {
        return instance.invoker->Run(&argument, config);
    }
};

/// For a valid problem. Instance 0 may not refuse one, so it is always run.
inline bool should_run(const Instance& instance, const BaseArgument& argument) {
    return instance.name == "auto" || instance.op->IsSupportedArgument(&argument);
}

/// Does whatever should leave the right answer in the outputs.
using Procedure = std::function<void(const Call& call)>;
using Change = std::function<void(Arguments& arguments)>;

/// For tests that need no device. Skips a type that is not built.
class TypedTest : public testing::TestWithParam<const NumberType*> {
  protected:
    void SetUp() override;
    void TearDown() override;

    static const NumberType& type() { return *GetParam(); }
    static const Family& named(const std::string& name) { return family_named(type(), name); }
    static const Family& plain() { return named("PassThrough RC>R"); }
    static const Family& fused() { return named("AddAddFastGelu RC,RR>R"); }
    /// A plain GEMM through an interface that takes a split of K, if the type has one.
    static const Family& splitting();
    /// `functor` on each layout of A and B. `rest` names the other layouts, such as ",RR>R".
    static Families four_layouts(const std::string& functor = "PassThrough",
                                 const std::string& rest = ">R");
    /// Those of the type's families that are built. If any is not, the test ends as skipped.
    Families families(Kind kind);
    /// A family of each interface of f16, with Ds if it can have them.
    static Families one_of_each_op();

    /// Whether the family is built. If not, the test ends as skipped.
    bool is_built(const Family& family);

    /// f16 takes every case, and each other type one in `step`, so that they share the time.
    template <class T>
    static std::vector<T> shared(const std::vector<T>& cases, std::size_t step) {
        return &type() == &f16() ? cases : one_in(step, cases);
    }

    /// Every case, or on the emulator one in `step`.
    template <class T>
    static std::vector<T> thinned(const std::vector<T>& cases, std::size_t step) {
        return kOnEmulator ? one_in(step, cases) : cases;
    }

    /// A K that kernels split. The emulator's time goes with its bytes.
    static index_t deep() { return kOnEmulator ? 1056 / std::max(type().bytes, 2) : 4112; }

    /// Differs from type to type, and is 0 for f16.
    static unsigned turn() {
        return static_cast<unsigned>(type().id) - static_cast<unsigned>(f16().id);
    }

  private:
    template <class T>
    static std::vector<T> one_in(std::size_t step, const std::vector<T>& cases) {
        std::vector<T> kept;
        const std::size_t first = turn() % std::clamp<std::size_t>(cases.size(), 1, step);
        for (std::size_t index = first; index < cases.size(); index += step) {
            kept.push_back(cases[index]);
        }
        return kept;
    }

    std::string left_out_;
};

class GemmTest : public TypedTest {
  protected:
    void SetUp() override;

    /// The family's instances, or those of them that CK_TEST_INSTANCE names.
    static std::vector<Instance> selected_instances(const Family& family);

    /// Instance 0 must accept the problem. Each instance must refuse it properly, or leave the
    /// right answer and nothing else, both with and without a workspace. May be called from
    /// several threads.
    void expect_right(const Family& family, const Problem& problem,
                      const Procedure& procedure = run_once);

    /// With `periodic` set, for a large problem.
    void expect_right_periodic(const Family& family, Problem problem);

    /// `count` problems, half of them aligned, which the families take in turn.
    void expect_right_at_random(const Families& families, int count, index_t largest);

    /// Calls `check` for every instance with the arguments of `problem`, after `change`.
    static void for_each_call(const Family& family, const Problem& problem, const Change& change,
                              const Procedure& check);
    /// Every instance must refuse the changed arguments in words that include these.
    static void expect_refused(const Family& family, const Problem& problem, const Change& change,
                               const Words& words);
    /// The change must make no difference to the result.
    static void expect_right_after(const Family& family, const Problem& problem,
                                   const Change& change);

    /// Whether the instance has a reason to refuse that mentions `words`, and `Run` throws it and
    /// leaves the outputs alone.
    static testing::AssertionResult refuses(const Call& call, const Words& words = {});

    /// A problem for each way in which kernels share out work: whole tiles, a split of K, and
    /// operands that are repacked. The second D is E itself.
    static std::vector<Problem> problems_in_place(Data data = Data::Integers);

    static void run_once(const Call& call);

    /// Each instance must have accepted a problem in this test. Else one that refused everything
    /// would pass every test.
    void expect_all_have_accepted(const Family& family);

  private:
    void report(const Call& call, const std::string& fault);

    std::mutex mutex_;
    std::set<std::string> accepting_;
    std::map<std::string, int> failures_;
};

class GpuTest : public GemmTest {
  protected:
    void SetUp() override {
        if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
        GemmTest::SetUp();
    }
};

/// Runs on another back end too if CK_TEST_LARGE is set.
class LargeTest : public GemmTest {
  protected:
    void SetUp() override;
};

/// Declares a suite that runs once for each of the types that follow, as `Suite.Test/f16`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CK_SUITE_FOR(Suite, Fixture, ...)                           \
    using Suite = Fixture;                                          \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), \
                             [](const auto& test) { return test.param->name; })
// NOLINTEND(bugprone-macro-parentheses)

#define CK_SUITE_FOR_EVERY_TYPE(Suite, Fixture) \
    CK_SUITE_FOR(Suite, Fixture, &f16(), &bf16(), &f32(), &f64(), &i8(), &f8(), &bf8())

inline void PrintTo(const NumberType* type, std::ostream* stream) { *stream << type->name; }

}  // namespace ck::test
