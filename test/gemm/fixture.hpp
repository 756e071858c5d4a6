// The fixture of the GEMM tests, whose parameter is the element type.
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

/// Does whatever should leave the right answer in E.
using Procedure = std::function<void(const Call& call)>;

/// For tests that need no device. Skips a type that is not built.
class TypedTest : public testing::TestWithParam<const NumberType*> {
  protected:
    void SetUp() override;

    static const NumberType& type() { return *GetParam(); }
    static const Signatures& signatures() { return signatures_of(type()); }
    static const Family& plain() { return signatures()["PassThrough RC>R"]; }
    static const Family& fused() { return signatures()["AddAddFastGelu RC,RR>R"]; }
    /// `functor` on each layout of A and B. `rest` names the other layouts, such as ",RR>R".
    static std::vector<const Family*> four_layouts(const std::string& functor = "PassThrough",
                                                   const std::string& rest = ">R");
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

    /// Whether the instance has a reason to refuse that mentions `words`, and `Run` throws it and
    /// leaves E alone.
    static testing::AssertionResult refuses(const Call& call, const Words& words = {});

    /// A problem for each way in which kernels share out work: whole tiles, a split of K, and
    /// operands that are repacked. The second D is E itself.
    static std::vector<Problem> problems_in_place(Data data = Data::Integers);

    static void run_once(const Call& call);

    /// The instances that have accepted a problem in this test.
    std::set<std::string> accepting_;

  private:
    void report(const Call& call, const std::string& fault);

    std::mutex mutex_;
    std::map<std::string, int> failures_;
};

class GpuTest : public GemmTest {
  protected:
    void SetUp() override {
        if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
        GemmTest::SetUp();
    }
};

/// Every element of `cases`, or on the emulator one in `step`.
template <class T>
std::vector<T> thinned(const std::vector<T>& cases, std::size_t step) {
    std::vector<T> kept;
    for (std::size_t index = 0; index < cases.size(); index += kOnEmulator ? step : 1) {
        kept.push_back(cases[index]);
    }
    return kept;
}

/// Declares a suite that runs once for each type, as `Suite.Test/f16`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CK_TYPED_SUITE(Suite, Fixture)                                  \
    using Suite = Fixture;                                              \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(&f16(), &bf16()), \
                             [](const auto& test) { return test.param->name; })
// NOLINTEND(bugprone-macro-parentheses)

inline void PrintTo(const NumberType* type, std::ostream* stream) { *stream << type->name; }

}  // namespace ck::test
