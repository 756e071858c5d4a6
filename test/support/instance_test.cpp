#include "support/instance_test.hpp"

namespace ck::test {
namespace {

constexpr std::size_t kGuardBytes = 257;
/// In one test. More would bury the other instances' failures.
constexpr int kMostReportsPerInstance = 2;

std::vector<std::string> names_of(const std::vector<Instance>& instances) {
    std::vector<std::string> names(instances.size());
    std::ranges::transform(instances, names.begin(), &Instance::name);
    return names;
}

/// Exactly as many bytes of NaN as were asked for, at an odd address between guards.
class GuardedWorkspace {
  public:
    void* prepare(std::size_t bytes);
    bool is_overrun() const;

  private:
    DeviceMem memory_;
    std::size_t bytes_ = 0;
};

void* GuardedWorkspace::prepare(std::size_t bytes) {
    bytes_ = bytes;
    const std::size_t guarded_bytes = kGuardBytes + bytes + kGuardBytes;
    if (memory_.GetBufferSize() < guarded_bytes) memory_.Realloc(guarded_bytes);
    HIP_CHECK_ERROR(hipMemset(memory_.GetDeviceBuffer(), 0xFF, guarded_bytes));
    HIP_CHECK_ERROR(hipStreamSynchronize(nullptr));
    return static_cast<char*>(memory_.GetDeviceBuffer()) + kGuardBytes;
}

bool GuardedWorkspace::is_overrun() const {
    const char* const start = static_cast<char*>(memory_.GetDeviceBuffer());
    for (const char* guard : {start, start + kGuardBytes + bytes_}) {
        std::string found(kGuardBytes, 0);
        HIP_CHECK_ERROR(hipMemcpy(found.data(), guard, kGuardBytes, hipMemcpyDeviceToHost));
        if (found != std::string(kGuardBytes, '\xFF')) return true;
    }
    return false;
}

void trace(const Instance& instance, const BasicTrial& trial, const std::string& changes = "") {
    if (std::getenv("CK_TEST_TRACE") == nullptr) return;
    std::fprintf(stderr, "%s: %s%s\n", instance.name.c_str(), trial.description().c_str(),
                 changes.c_str());
}

/// `refuses`, without a look at the outputs.
testing::AssertionResult throws_its_reason(const AnyCall& call, const Words& words) {
    const std::string reason = call.instance.op->GetRefusalReason(&call.argument);
    if (call.is_supported() || reason.empty()) {
        return testing::AssertionFailure() << "it does not refuse with a reason";
    }
    if (testing::AssertionResult named = mentions(reason, words); !named) return named;
    testing::AssertionResult threw = throws([&] { call.run(); }, {reason});
    return threw ? threw : threw << " by Run on a refused argument";
}

}  // namespace

std::vector<Instance> selected(std::vector<Instance> instances, const std::string& family) {
    if (const char* wanted = std::getenv("CK_TEST_INSTANCE")) {
        std::erase_if(instances, [&](const Instance& instance) {
            return instance.name.find(wanted) == std::string::npos;
        });
    }
    EXPECT_FALSE(instances.empty()) << "no instance to test for " << family;
    return instances;
}

void expect_a_proper_list(const std::function<std::vector<Instance>()>& list,
                          std::size_t least_kernels) {
    const std::vector<Instance> instances = list();
    ASSERT_GT(instances.size(), least_kernels);
    EXPECT_EQ(instances[0].name, "auto");
    EXPECT_EQ(names_of(instances), names_of(list()));

    std::set<std::string> names;
    std::set<std::string> hashes;
    for (const Instance& instance : instances) {
        const std::string hash = instance.op->GetTypeIdHashCode();
        EXPECT_TRUE(names.insert(instance.name).second) << instance.name;
        EXPECT_TRUE(hashes.insert(hash).second) << instance.name;
        EXPECT_EQ(instance.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"),
                  std::string::npos);
        EXPECT_EQ(hash.find_first_not_of("0123456789abcdef"), std::string::npos);
        EXPECT_EQ(instance.op->GetTypeIdName(), instance.name);
        EXPECT_EQ(instance.op->GetInstanceString(), instance.name);
    }
}

bool has_gigabytes() {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    HIP_CHECK_ERROR(hipMemGetInfo(&free_bytes, &total_bytes));
    return total_bytes >= std::size_t{6} << 30;
}

Graph capture(hipStream_t stream, const std::function<void()>& enqueue) {
    return capture_graph(stream, hipStreamCaptureModeGlobal, enqueue);
}

void replay(const Graph& graph, hipStream_t stream) {
    HIP_CHECK_ERROR(hipGraphLaunch(graph.get(), stream));
    HIP_CHECK_ERROR(hipStreamSynchronize(stream));
}

void enqueue_copy(const DeviceTensor& to, const DeviceTensor& from, hipStream_t stream) {
    HIP_CHECK_ERROR(
        hipMemcpyAsync(to.data(), from.data(), to.bytes(), hipMemcpyDeviceToDevice, stream));
}

testing::AssertionResult InstanceChecks::refuses(const AnyCall& call, const Words& words) {
    call.trial.reset();
    testing::AssertionResult result = throws_its_reason(call, words);
    if (!result || call.trial.outputs_are_untouched()) return result;
    return testing::AssertionFailure() << "Run on a refused argument wrote to an output";
}

bool InstanceChecks::has_written_its_workspace(const AnyCall& call) {
    std::string bytes(call.instance.op->GetWorkSpaceSize(&call.argument), 0);
    HIP_CHECK_ERROR(
        hipMemcpy(bytes.data(), call.argument.p_workspace_, bytes.size(), hipMemcpyDeviceToHost));
    return bytes.find_first_not_of('\xFF') != std::string::npos;
}

void InstanceChecks::run_once(const AnyCall& call) {
    if (call.run() != 0) throw std::runtime_error("an untimed Run did not return 0");
}

AnyProcedure InstanceChecks::timed(const StreamConfig& config) {
    return [=](const AnyCall& call) {
        const float milliseconds = call.run(config);
        EXPECT_TRUE(milliseconds > 0 && std::isfinite(milliseconds))
            << call.instance.name << " took " << milliseconds << " ms";
    };
}

void InstanceChecks::run_to_the_same_bits(const AnyCall& call) {
    call.run();
    const Bytes first = call.trial.download();
    for (int repeat = 0; repeat < (kOnGpu ? 4 : 1); ++repeat) {
        call.trial.reset();
        call.run();
        ASSERT_TRUE(are_equal(call.trial.download(), first))
            << call.instance.name << ": " << call.trial.description();
    }
}

AnyProcedure InstanceChecks::replayed_twice(hipStream_t stream) {
    return [=](const AnyCall& call) {
        const Graph graph = capture(stream, [&] { call.run({stream}); });
        replay(graph, stream);
        call.trial.reset();
        replay(graph, stream);
    };
}

void InstanceChecks::expect_all_right(const std::vector<Instance>& instances,
                                      const MakeArgument& make_argument, BasicTrial& trial,
                                      const AnyProcedure& procedure) {
    GuardedWorkspace workspace;
    const auto attempt_both_ways = [&](const AnyCall& call) -> std::string {
        BaseOperator& op = *call.instance.op;
        if (!call.is_supported()) return "it refused: " + op.GetRefusalReason(&call.argument);
        std::string fault = attempt(call, procedure);
        const std::size_t bytes = op.GetWorkSpaceSize(&call.argument);
        if (!fault.empty() || bytes == 0) return fault;

        op.SetWorkSpacePointer(&call.argument, workspace.prepare(bytes));
        fault = attempt(call, procedure);
        if (!fault.empty()) return "with a workspace, " + fault;
        return workspace.is_overrun() ? "the workspace was overrun" : "";
    };

    // The slow emulator does not repeat the kernel that instance 0 has just run.
    std::string spared;
    std::vector<const Instance*> refusing;
    for (const Instance& instance : instances) {
        trace(instance, trial);
        const auto argument = make_argument(instance);
        const AnyCall call{.instance = instance, .argument = *argument, .trial = trial};
        if (!should_run(instance, *argument)) {
            refusing.push_back(&instance);
            continue;
        }
        note_acceptance(instance);
        if (instance.name == spared) continue;
        try {
            if (const std::string fault = attempt_both_ways(call); !fault.empty()) {
                report(call, fault);
            }
        } catch (const std::runtime_error& error) {
            report(call, error.what());
        }
        if (kOnEmulator && instance.name == "auto") spared = call.kernel();
    }

    // One look at the outputs serves them all, and on a GPU each look is a wait.
    trial.reset();
    for (const Instance* instance : refusing) {
        const auto argument = make_argument(*instance);
        const AnyCall call{.instance = *instance, .argument = *argument, .trial = trial};
        if (const auto result = throws_its_reason(call, {}); !result)
            report(call, result.message());
    }
    EXPECT_TRUE(refusing.empty() || trial.outputs_are_untouched())
        << "Run on a refused argument wrote to an output: " << trial.description();
    EXPECT_TRUE(trial.inputs_are_untouched()) << trial.description();
}

void InstanceChecks::expect_answers(const std::vector<Instance>& instances,
                                    const MakeArgument& make_argument, BasicTrial& trial,
                                    const std::string& changes) {
    bool has_instance_0_refused = false;
    for (const Instance& instance : instances) {
        trace(instance, trial, changes);
        const auto argument = make_argument(instance);
        const AnyCall call{.instance = instance, .argument = *argument, .trial = trial};
        const auto context = [&] { return instance.name + ": " + trial.description() + changes; };
        if (!call.is_supported()) {
            EXPECT_TRUE(throws_its_reason(call, {})) << context();
            has_instance_0_refused |= instance.name == "auto";
            continue;
        }
        EXPECT_FALSE(has_instance_0_refused) << context();
        EXPECT_NE(call.kernel(), "") << context();
        EXPECT_LT(instance.op->GetWorkSpaceSize(argument.get()), std::size_t{1} << 60) << context();
    }
    EXPECT_TRUE(trial.outputs_are_untouched()) << trial.description() << changes;
}

std::string InstanceChecks::attempt(const AnyCall& call, const AnyProcedure& procedure) {
    call.trial.reset();
    procedure(call);
    HIP_CHECK_ERROR(hipDeviceSynchronize());
    return call.trial.fault(call.kernel());
}

void InstanceChecks::note_acceptance(const Instance& instance) {
    const std::scoped_lock lock(mutex_);
    accepting_.insert(instance.name);
}

void InstanceChecks::expect_acceptance_by(const std::vector<Instance>& instances) {
    if (std::string_view(CK_GPU_TARGETS).find(';') != std::string_view::npos) {
        GTEST_SKIP() << "some instances are for another of GPU_TARGETS";
    }
    for (const Instance& instance : instances) {
        EXPECT_TRUE(accepting_.contains(instance.name)) << instance.name << " refused them all";
    }
}

void InstanceChecks::report(const AnyCall& call, const std::string& fault) {
    const std::string& name = call.instance.name;
    const std::string kernel = call.kernel();
    const std::scoped_lock lock(mutex_);
    const bool device_is_lost = hipDeviceSynchronize() != hipSuccess;
    if (++failures_[name] > kMostReportsPerInstance && !device_is_lost) return;
    ADD_FAILURE() << name << (kernel == name ? "" : " (" + kernel + ")") << ": "
                  << call.trial.description() << "\n  " << fault;
    if (device_is_lost) throw std::runtime_error("the device is no longer usable");
}

}  // namespace ck::test
