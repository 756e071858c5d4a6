// Holds every instance of a factory to the contracts, whatever the op.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "support/basic_trial.hpp"
#include "support/device.hpp"
#include "support/instance.hpp"
#include "support/messages.hpp"
#include "support/spoiler.hpp"

namespace ck::test {

/// An instance with an argument made from a trial.
template <class Trial>
struct CallOn {
    const Instance& instance;
    BaseArgument& argument;
    Trial& trial;

    bool is_supported() const { return instance.op->IsSupportedArgument(&argument); }
    std::string kernel() const { return instance.op->GetKernelName(&argument); }
    float run(const StreamConfig& config = {}) const {
        return instance.invoker->Run(&argument, config);
    }

    template <std::same_as<BasicTrial> Base>
    operator CallOn<Base>() const {
        return {instance, argument, trial};
    }
};

using AnyCall = CallOn<BasicTrial>;
using AnyProcedure = std::function<void(const AnyCall& call)>;
using MakeArgument = std::function<std::unique_ptr<BaseArgument>(const Instance& instance)>;

/// Those that CK_TEST_INSTANCE names. There must be some.
std::vector<Instance> selected(std::vector<Instance> instances, const std::string& family);

/// Instance 0 and at least `least_kernels` others, with names and hashes that are distinct, plain
/// and stable.
void expect_a_proper_list(const std::function<std::vector<Instance>()>& list,
                          std::size_t least_kernels = kBackend == "cpu" ? 2 : 3);

/// Whether the device has room for a test that allocates 4 GiB.
bool has_gigabytes();

using Graph = HipHandle<hipGraphExec_t>;

/// Fails if `enqueue` makes a call that blocks, or that uses another stream.
Graph capture(hipStream_t stream, const std::function<void()>& enqueue);
void replay(const Graph& graph, hipStream_t stream);
void enqueue_copy(const DeviceTensor& to, const DeviceTensor& from, hipStream_t stream);

inline constexpr StreamConfig kFewRepeats{.time_kernel_ = true, .cold_niters_ = 1, .nrepeat_ = 2};

/// The checks that need to know nothing of the op. There is one of these for each test.
class InstanceChecks {
  public:
    /// Whether the instance has a reason to refuse that mentions `words`, and `Run` throws it and
    /// leaves the outputs alone.
    static testing::AssertionResult refuses(const AnyCall& call, const Words& words = {});
    static bool has_written_its_workspace(const AnyCall& call);

    // A procedure does whatever should leave the right answer in the outputs.
    static void run_once(const AnyCall& call);
    static AnyProcedure timed(const StreamConfig& config);
    static void run_to_the_same_bits(const AnyCall& call);
    static AnyProcedure replayed_twice(hipStream_t stream);

  protected:
    /// Instance 0 must accept the trial. Each instance must refuse it properly, or leave the right
    /// answer and nothing else, both with and without a workspace. May be called from several
    /// threads.
    void expect_all_right(const std::vector<Instance>& instances, const MakeArgument& make_argument,
                          BasicTrial& trial, const AnyProcedure& procedure);

    /// For arguments that no longer fit the trial's memory. Each instance must either refuse them
    /// properly, or name a kernel and a workspace, which instance 0 must then do too.
    static void expect_answers(const std::vector<Instance>& instances,
                               const MakeArgument& make_argument, BasicTrial& trial,
                               const std::string& changes);

    /// Leaves the right answer in the outputs, or says what is wrong.
    static std::string attempt(const AnyCall& call, const AnyProcedure& procedure);

    void note_acceptance(const Instance& instance);
    /// Each instance must have accepted a problem in this test. Else one that refused everything
    /// would pass every test.
    void expect_acceptance_by(const std::vector<Instance>& instances);

  private:
    void report(const AnyCall& call, const std::string& fault);

    std::mutex mutex_;
    std::set<std::string> accepting_;
    std::map<std::string, int> failures_;
};

/// A `Family` is one factory's list. A `Trial` is a `BasicTrial` that sets a `Problem` up, and
/// gives its `Arguments`.
template <class Base, class Family, class Problem, class Trial, class Arguments>
class InstanceTest : public Base, public InstanceChecks {
  public:
    using Call = CallOn<Trial>;
    using Procedure = std::function<void(const Call& call)>;
    using Change = std::function<void(Arguments& arguments)>;

  protected:
    void SetUp() override {
        Base::SetUp();
        if (!Base::IsSkipped()) skip_without_device();
    }

    static std::vector<Instance> selected_instances(const Family& family) {
        return selected(family.instances(), family.name);
    }

    /// See `expect_all_right`.
    void expect_right(const Family& family, const Problem& problem,
                      const Procedure& procedure = run_once) {
        if (!this->is_built(family)) return;
        Trial trial(family, problem);
        expect_all_right(
            selected_instances(family), binder(family, trial.arguments()), trial,
            [&](const AnyCall& call) { procedure({call.instance, call.argument, trial}); });
    }

    /// One case of a random test: `expect_right`, and then `expect_answers` for spoilt arguments.
    void expect_right_then_spoil(const Family& family, const Problem& problem, Dice& dice) {
        if (!this->is_built(family)) return;
        Trial trial(family, problem);
        const std::vector<Instance> instances = selected_instances(family);
        Arguments arguments = trial.arguments();
        expect_all_right(instances, binder(family, arguments), trial, run_once);

        Spoiler spoiler;
        arguments.expose(spoiler);
        const std::string changes = spoiler.spoil(dice);
        expect_answers(instances, binder(family, arguments), trial, changes);
    }

    /// Calls `check` for every instance with the arguments of `problem`, after `change`.
    static void for_each_call(const Family& family, const Problem& problem, const Change& change,
                              const Procedure& check) {
        Trial trial(family, problem);
        Arguments arguments = trial.arguments();
        change(arguments);
        for (const Instance& instance : selected_instances(family)) {
            SCOPED_TRACE(instance.name + ": " + family.name);
            const auto argument = family.make_argument(instance, arguments);
            trial.reset();
            check({.instance = instance, .argument = *argument, .trial = trial});
        }
    }

    /// Every instance must refuse the changed arguments in words that include these.
    static void expect_refused(const Family& family, const Problem& problem, const Change& change,
                               const Words& words) {
        for_each_call(family, problem, change, [&](const Call& call) {
            EXPECT_TRUE(refuses(call, words));
            EXPECT_EQ(call.instance.op->GetWorkSpaceSize(&call.argument), 0U);
        });
    }

    /// The change must make no difference to the result.
    static void expect_right_after(const Family& family, const Problem& problem,
                                   const Change& change) {
        for_each_call(family, problem, change, [](const Call& call) {
            if (should_run(call.instance, call.argument)) {
                EXPECT_EQ(attempt(call, run_once), "");
            }
        });
    }

    /// The change makes a tensor null. `Run` must throw its name, timed or not, and write nothing.
    static void expect_null_named(const Family& family, const Problem& problem,
                                  const Change& change, std::string_view name) {
        for_each_call(family, problem, change, [&](const Call& call) {
            if (!should_run(call.instance, call.argument)) return;
            EXPECT_TRUE(throws([&] { call.run(); }, {name, "null"}));
            EXPECT_TRUE(throws([&] { call.run({nullptr, true}); }, {name, "null"}));
            EXPECT_TRUE(call.trial.outputs_are_untouched());
        });
    }

    void expect_all_have_accepted(const Family& family) {
        expect_acceptance_by(selected_instances(family));
    }

  private:
    static MakeArgument binder(const Family& family, const Arguments& arguments) {
        return [&family, arguments](const Instance& instance) {
            return family.make_argument(instance, arguments);
        };
    }
};

}  // namespace ck::test
