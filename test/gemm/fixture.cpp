#include "gemm/fixture.hpp"

#include "gemm/random_problems.hpp"

namespace ck::test {
namespace {

/// In one test. More would bury the other instances' failures.
constexpr int kMostReportsPerInstance = 2;

bool is_selected(const Instance& instance) {
    const char* wanted = std::getenv("CK_TEST_INSTANCE");
    return wanted == nullptr || instance.name.find(wanted) != std::string::npos;
}

Summation summation_of(const Call& call) {
    const std::string kernel = call.instance.op->GetKernelName(&call.argument);
    const auto has = [&](const char* word) { return kernel.find(word) != std::string::npos; };
    return has("wgmma") && has("f8") ? Summation::Coarse : Summation::Full;
}

/// Leaves the right answer in the outputs, or says what is wrong.
std::string attempt(const Call& call, const Procedure& procedure) {
    call.trial.reset();
    procedure(call);
    HIP_CHECK_ERROR(hipDeviceSynchronize());
    return call.trial.fault(summation_of(call));
}

/// With exactly `bytes` of NaN, at an odd address between guards. `memory` grows to hold them.
std::string attempt_with_workspace(const Call& call, const Procedure& procedure, std::size_t bytes,
                                   DeviceMem& memory) {
    constexpr std::size_t kGuardBytes = 257;
    const std::size_t guarded_bytes = kGuardBytes + bytes + kGuardBytes;
    if (memory.GetBufferSize() < guarded_bytes) memory.Realloc(guarded_bytes);
    char* const start = static_cast<char*>(memory.GetDeviceBuffer());
    HIP_CHECK_ERROR(hipMemset(start, 0xFF, guarded_bytes));
    HIP_CHECK_ERROR(hipStreamSynchronize(nullptr));
    call.instance.op->SetWorkSpacePointer(&call.argument, start + kGuardBytes);

    if (const std::string fault = attempt(call, procedure); !fault.empty()) {
        return "with a workspace, " + fault;
    }
    for (const char* guard : {start, start + kGuardBytes + bytes}) {
        std::string found(kGuardBytes, 0);
        HIP_CHECK_ERROR(hipMemcpy(found.data(), guard, kGuardBytes, hipMemcpyDeviceToHost));
        if (found != std::string(kGuardBytes, '\xFF')) return "the workspace was overrun";
    }
    return {};
}

std::string attempt_both_ways(const Call& call, const Procedure& procedure, DeviceMem& workspace) {
    if (!call.is_supported()) {
        return "it refused: " + call.instance.op->GetRefusalReason(&call.argument);
    }
    std::string fault = attempt(call, procedure);
    const std::size_t bytes = call.instance.op->GetWorkSpaceSize(&call.argument);
    if (!fault.empty() || bytes == 0) return fault;
    return attempt_with_workspace(call, procedure, bytes, workspace);
}

}  // namespace

void TypedTest::SetUp() {
    if (!type().built) GTEST_SKIP() << "DTYPES leaves out " << type().name;
}

void TypedTest::TearDown() {
    if (!left_out_.empty()) GTEST_SKIP() << "the rest has run, but DTYPES leaves out " << left_out_;
}

bool TypedTest::is_built(const Family& family) {
    if (!family.is_built()) left_out_ = family.name;
    return family.is_built();
}

Families TypedTest::families(Kind kind) {
    Families found = families_of(type(), kind);
    std::erase_if(found, [&](const Family* family) { return !is_built(*family); });
    return found;
}

const Family& TypedTest::splitting() {
    const Families found = families_of(type(), Kind::Split);
    return !found.empty() && found[0]->has_usual_types() ? *found[0] : plain();
}

Families TypedTest::four_layouts(const std::string& functor, const std::string& rest) {
    Families found;
    for (const char* layouts : {" RR", " RC", " CR", " CC"}) {
        found.push_back(&named(std::string(functor).append(layouts).append(rest)));
    }
    return found;
}

Families TypedTest::one_of_each_op() {
    Families found;
    for (const char* name :
         {"AddAddFastGelu RC,RR>R", "PassThrough Batched RC>R", "AddAddFastGelu Grouped CR,RR>R",
          "PassThrough EPermute RC>S", "PassThrough CPermute RC>S", "Add BiasPermute RC,S>S",
          "AddAdd Means RC,BR>R", "AddReluAdd Layernorm RC,RR>R", "PassThrough Complex RC>R",
          "Bilinear Contraction SS,S>S", "Add BatchedContraction SS,S>S"}) {
        found.push_back(&family_named(f16(), name));
    }
    return found;
}

void GemmTest::SetUp() {
    TypedTest::SetUp();
    if (!IsSkipped()) skip_without_device();
}

void LargeTest::SetUp() {
    if (!kOnGpu && std::getenv("CK_TEST_LARGE") == nullptr) GTEST_SKIP() << "needs a GPU";
    GemmTest::SetUp();
}

std::vector<Instance> GemmTest::selected_instances(const Family& family) {
    std::vector<Instance> instances = family.instances();
    std::erase_if(instances, [](const Instance& instance) { return !is_selected(instance); });
    EXPECT_FALSE(instances.empty()) << "no instance to test for " << family.name;
    return instances;
}

std::vector<Problem> GemmTest::problems_in_place(Data data) {
    constexpr index_t kWide = kOnEmulator ? 24 : 264;
    constexpr index_t kDeep = kOnEmulator ? 264 : 4104;
    std::vector<Problem> problems{{.m = kWide, .n = kWide, .k = 72},
                                  {.m = 8, .n = 40, .k = kDeep},
                                  {.m = kWide + 1, .n = 43, .k = kWide + 3}};
    for (Problem& problem : problems) {
        problem.ds = {kBroadcast, kInPlace};
        problem.data = data;
    }
    return problems;
}

void GemmTest::run_once(const Call& call) {
    if (call.run() != 0) throw std::runtime_error("an untimed Run did not return 0");
}

testing::AssertionResult GemmTest::refuses(const Call& call, const Words& words) {
    const std::string reason = call.instance.op->GetRefusalReason(&call.argument);
    if (call.is_supported() || reason.empty()) {
        return testing::AssertionFailure() << "it does not refuse with a reason";
    }
    if (testing::AssertionResult named = mentions(reason, words); !named) return named;

    call.trial.reset();
    if (testing::AssertionResult threw = throws([&] { call.run(); }, {reason}); !threw) {
        return threw << " by Run on a refused argument";
    }
    if (!call.trial.outputs_are_untouched()) {
        return testing::AssertionFailure() << "Run on a refused argument wrote to an output";
    }
    return testing::AssertionSuccess();
}

void GemmTest::expect_right(const Family& family, const Problem& problem,
                            const Procedure& procedure) {
    if (!is_built(family)) return;
    Trial trial(family, problem);
    const Arguments arguments = trial.arguments();
    DeviceMem workspace;
    for (const Instance& instance : selected_instances(family)) {
        if (std::getenv("CK_TEST_TRACE") != nullptr) {
            std::fprintf(stderr, "%s: %s\n", instance.name.c_str(), trial.description().c_str());
        }
        const auto argument = family.make_argument(instance, arguments);
        const Call call{.instance = instance, .argument = *argument, .trial = trial};
        std::string fault;
        try {
            if (should_run(instance, *argument)) {
                fault = attempt_both_ways(call, procedure, workspace);
                const std::scoped_lock lock(mutex_);
                accepting_.insert(instance.name);
            } else {
                fault = refuses(call).message();
            }
        } catch (const std::runtime_error& error) {
            fault = error.what();
        }
        if (!fault.empty()) report(call, fault);
    }
    EXPECT_TRUE(trial.inputs_are_untouched()) << trial.description();
}

void GemmTest::expect_right_periodic(const Family& family, Problem problem) {
    problem.periodic = true;
    for (Problem& group : problem.groups) group.periodic = true;
    expect_right(family, problem);
}

void GemmTest::expect_right_at_random(const Families& families, int count, index_t largest) {
    for (const bool aligned : {true, false}) {
        RandomProblems random(2 * turn() + (aligned ? 1 : 2), aligned, largest);
        std::size_t next = random.below(1000);
        for (int index = 0; index < count / 2 && !families.empty(); ++index) {
            // A prime, so that a few problems come from all over the list.
            const Family& family = *families[(next += 101) % families.size()];
            expect_right(family, random.problem(family));
        }
    }
}

void GemmTest::for_each_call(const Family& family, const Problem& problem, const Change& change,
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

void GemmTest::expect_refused(const Family& family, const Problem& problem, const Change& change,
                              const Words& words) {
    for_each_call(family, problem, change, [&](const Call& call) {
        EXPECT_TRUE(refuses(call, words));
        EXPECT_EQ(call.instance.op->GetWorkSpaceSize(&call.argument), 0U);
    });
}

void GemmTest::expect_right_after(const Family& family, const Problem& problem,
                                  const Change& change) {
    for_each_call(family, problem, change, [](const Call& call) {
        if (should_run(call.instance, call.argument)) {
            EXPECT_EQ(attempt(call, run_once), "");
        }
    });
}

void GemmTest::expect_all_have_accepted(const Family& family) {
    if (std::string_view(CK_GPU_TARGETS).find(';') != std::string_view::npos) {
        GTEST_SKIP() << "some instances are for another of GPU_TARGETS";
    }
    if (const NumberType& factor = number_type(family.a.type);
        kOnEmulator && factor.bytes == 1 && !factor.is_integer()) {
        GTEST_SKIP() << "only some of the emulated chips multiply 8-bit floats";
    }
    for (const Instance& instance : selected_instances(family)) {
        EXPECT_TRUE(accepting_.contains(instance.name)) << instance.name << " refused them all";
    }
}

void GemmTest::report(const Call& call, const std::string& fault) {
    const std::string& name = call.instance.name;
    const std::string kernel = call.instance.op->GetKernelName(&call.argument);
    const std::scoped_lock lock(mutex_);
    const bool device_is_lost = hipDeviceSynchronize() != hipSuccess;
    if (++failures_[name] > kMostReportsPerInstance && !device_is_lost) return;
    ADD_FAILURE() << name << (kernel == name ? "" : " (" + kernel + ")") << ": "
                  << call.trial.description() << "\n  " << fault;
    if (device_is_lost) throw std::runtime_error("the device is no longer usable");
}

}  // namespace ck::test
