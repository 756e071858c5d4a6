#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

/// In one test. More would bury the other instances' failures.
constexpr int kMostReportsPerInstance = 2;

bool is_selected(const Instance& instance) {
    const char* wanted = std::getenv("CK_TEST_INSTANCE");
    return wanted == nullptr || instance.name.find(wanted) != std::string::npos;
}

/// Leaves the right answer in E, or says what is wrong.
std::string attempt(const Call& call, const Procedure& procedure) {
    call.trial.e().reset();
    procedure(call);
    HIP_CHECK_ERROR(hipDeviceSynchronize());
    return call.trial.fault();
}

/// With exactly `bytes` of NaN, at an odd address between guards.
std::string attempt_with_workspace(const Call& call, const Procedure& procedure,
                                   std::size_t bytes) {
    constexpr std::size_t kGuardBytes = 257;
    const DeviceMem memory(kGuardBytes + bytes + kGuardBytes);
    char* const start = static_cast<char*>(memory.GetDeviceBuffer());
    HIP_CHECK_ERROR(hipMemset(start, 0xFF, memory.GetBufferSize()));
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

std::string attempt_both_ways(const Call& call, const Procedure& procedure) {
    if (!call.is_supported()) {
        return "it refused: " + call.instance.op->GetRefusalReason(&call.argument);
    }
    std::string fault = attempt(call, procedure);
    const std::size_t bytes = call.instance.op->GetWorkSpaceSize(&call.argument);
    return fault.empty() && bytes > 0 ? attempt_with_workspace(call, procedure, bytes) : fault;
}

}  // namespace

void TypedTest::SetUp() {
    if (!type().built) GTEST_SKIP() << "DTYPES leaves out " << type().name;
}

std::vector<const Family*> TypedTest::four_layouts(const std::string& functor,
                                                   const std::string& rest) {
    std::vector<const Family*> families;
    for (const char* layouts : {" RR", " RC", " CR", " CC"}) {
        families.push_back(&signatures()[std::string(functor).append(layouts).append(rest)]);
    }
    return families;
}

void GemmTest::SetUp() {
    TypedTest::SetUp();
    if (!IsSkipped()) skip_without_device();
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

    call.trial.e().reset();
    if (testing::AssertionResult threw = throws([&] { call.run(); }, {reason}); !threw) {
        return threw << " by Run on a refused argument";
    }
    if (!call.trial.e().is_untouched()) {
        return testing::AssertionFailure() << "Run on a refused argument wrote to E";
    }
    return testing::AssertionSuccess();
}

void GemmTest::expect_right(const Family& family, const Problem& problem,
                            const Procedure& procedure) {
    Trial trial(family, problem);
    for (const Instance& instance : selected_instances(family)) {
        if (std::getenv("CK_TEST_TRACE") != nullptr) {
            std::fprintf(stderr, "%s: %s\n", instance.name.c_str(), trial.description().c_str());
        }
        const auto argument = family.make_argument(instance, trial.arguments());
        const Call call{.instance = instance, .argument = *argument, .trial = trial};
        std::string fault;
        try {
            if (should_run(instance, *argument)) {
                fault = attempt_both_ways(call, procedure);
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
