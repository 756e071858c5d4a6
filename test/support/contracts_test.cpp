#include <latch>
#include <thread>

#include "support/contracts.hpp"
#include "support/scratch_watch.hpp"
#include "support/typed_test.hpp"

namespace ck::test {
namespace {

class Contract : public testing::Test, public InstanceChecks {
  protected:
    void SetUp() override {
        if (!std::ranges::all_of(samples_, &Sample::is_built)) {
            GTEST_SKIP() << "DTYPES leaves out the samples' type";
        }
        skip_without_device();
    }

    static std::vector<Instance> instances_of(const Sample& sample) {
        return selected(sample.instances(), sample.name);
    }

    void expect_right(const AnyProcedure& procedure) {
        for (const Sample& sample : samples_) {
            const Sample::Staged staged = sample.stage();
            expect_all_right(instances_of(sample), staged.argument, *staged.trial, procedure);
        }
    }

    /// For each sample, and each instance that takes it.
    void for_each_taker(const std::function<void(const AnyCall&, const Sample::Staged&)>& check) {
        for (const Sample& sample : samples_) {
            const Sample::Staged staged = sample.stage();
            for (const Instance& instance : instances_of(sample)) {
                const auto argument = staged.argument(instance);
                if (!should_run(instance, *argument)) continue;
                SCOPED_TRACE(instance.name + ": " + staged.trial->description());
                staged.trial->reset();
                check({instance, *argument, *staged.trial}, staged);
                if (kOnEmulator) break;  // The checks are of the core, which all instances share.
            }
        }
    }

    std::vector<Sample> samples_ = contract_samples();
};

TEST_F(Contract, ATimedRunLeavesWhatOneRunWould) {
    // The emulator makes no warm-up, and one repeat.
    expect_right(timed(kOnEmulator ? StreamConfig{nullptr, true, 0, 0, 1} : kFewRepeats));
}

TEST_F(Contract, RunsRepeatBitForBit) { expect_right(run_to_the_same_bits); }

TEST_F(Contract, NullTensorsPassTheCheckAndFailTheRun) {
    for (const Sample& sample : samples_) {
        const Sample::Staged staged = sample.stage();
        for (const Instance& instance : instances_of(sample)) {
            SCOPED_TRACE(instance.name + ": " + staged.trial->description());
            BaseOperator& op = *instance.op;
            const auto real = staged.argument(instance);
            const auto unplaced = staged.argument_without_tensors(instance);
            char not_device_memory = 'x';
            op.SetWorkSpacePointer(unplaced.get(), &not_device_memory);
            EXPECT_EQ(op.IsSupportedArgument(unplaced.get()), op.IsSupportedArgument(real.get()));
            EXPECT_GE(op.GetWorkSpaceSize(unplaced.get()), op.GetWorkSpaceSize(real.get()));
            if (should_run(instance, *unplaced)) {
                EXPECT_TRUE(throws([&] { instance.invoker->Run(unplaced.get()); }, {"null"}));
            }
            EXPECT_EQ(not_device_memory, 'x');
        }
    }
}

TEST_F(Contract, AnArgumentOfAnotherKindIsRefused) {
    const BaseArgument foreign;
    for (const Sample& sample : samples_) {
        for (const Instance& instance : instances_of(sample)) {
            for (const BaseArgument* argument : std::array<const BaseArgument*, 2>{&foreign}) {
                EXPECT_FALSE(instance.op->IsSupportedArgument(argument));
                EXPECT_TRUE(mentions(instance.op->GetRefusalReason(argument), {"argument"}));
                EXPECT_TRUE(throws([&] { instance.invoker->Run(argument); }, {"argument"}));
            }
        }
    }
}

// Its kernels would misread the bits. Ops that have the same types may share an argument.
TEST_F(Contract, AnArgumentOfAnotherOpIsRightOrRefused) {
    int refusals = 0;
    for (const Sample& maker : samples_) {
        const Sample::Staged staged = maker.stage();
        const auto argument = staged.argument(instances_of(maker).at(0));
        for (const Sample& taker : samples_) {
            const std::vector<Instance> instances = instances_of(taker);
            const AnyCall call{instances.at(0), *argument, *staged.trial};
            SCOPED_TRACE(maker.name + " to " + taker.name);
            if (call.is_supported()) {
                EXPECT_EQ(attempt(call, run_once), "");
            } else if (&maker != &taker && should_run(instances_of(maker).at(0), *argument)) {
                ++refusals;
                EXPECT_TRUE(refuses(call, {"argument"}));
            }
        }
    }
    EXPECT_GT(refusals, 0);
}

TEST_F(Contract, WithAWorkspaceSizedForNullTensorsARunTakesNoScratch) {
    if (kOnGpu) GTEST_SKIP() << "only scratch in host memory can be watched";
    for_each_taker([](const AnyCall& call, const Sample::Staged& staged) {
        BaseOperator& op = *call.instance.op;
        const DeviceMem workspace(
            op.GetWorkSpaceSize(staged.argument_without_tensors(call.instance).get()));
        op.SetWorkSpacePointer(&call.argument, workspace.GetDeviceBuffer());
        const ScratchWatch none_is_left(0);
        EXPECT_NO_THROW(call.run());
        EXPECT_EQ(call.trial.fault(call.kernel()), "");
    });
}

// A timed run in place takes scratch twice.
TEST_F(Contract, OutOfMemoryARunThrowsAndTheNextOneIsRight) {
    if (kOnGpu) GTEST_SKIP() << "only scratch in host memory can be watched";
    int failures = 0;
    for_each_taker([&](const AnyCall& call, const Sample::Staged& /*staged*/) {
        for (int granted = 0;; ++granted, ++failures) {
            const ScratchWatch watch(granted);
            const auto result = throws([&] { call.run({nullptr, true, 0, 0, 1}); }, {"memory"});
            if (!watch.has_refused()) break;
            EXPECT_TRUE(result);
            EXPECT_TRUE(call.trial.outputs_are_untouched());
        }
        EXPECT_EQ(call.trial.fault(call.kernel()), "");
    });
    EXPECT_GT(failures, 0);
}

TEST_F(Contract, ThreadsMakeTheirFirstCallsTogether) {
    in_fresh_process([this] {
        constexpr int kThreads = kOnEmulator ? 2 : 8;
        std::latch all_ready(kThreads);
        const auto work = [&](std::size_t number) {
            const Stream stream = make_stream();
            all_ready.arrive_and_wait();
            for (const Sample& sample : samples_) {
                std::vector<Instance> instances = instances_of(sample);
                // Half of the threads meet in instance 0, and the others spread out.
                std::swap(instances.front(), instances[number % 2 * number % instances.size()]);
                instances.resize(1);
                const Sample::Staged staged = sample.stage();
                expect_all_right(instances, staged.argument, *staged.trial,
                                 [&](const AnyCall& call) { call.run({stream.get()}); });
            }
        };
        std::array<std::jthread, kThreads> threads;
        for (int number = 0; number < kThreads; ++number) {
            threads.at(number) = std::jthread(work, number);
        }
    });
}

// The emulator's two devices are different chips.
TEST_F(Contract, OneOpRunsOnTwoDevices) {
    if (device_count() < 2) GTEST_SKIP() << "needs two devices";
    for (const Sample& sample : samples_) {
        std::vector<Instance> instances = instances_of(sample);
        if (kOnEmulator) instances.resize(1);
        for (const int device : {0, 1, 0}) {
            SCOPED_TRACE("on device " + std::to_string(device));
            HIP_CHECK_ERROR(hipSetDevice(device));
            const Sample::Staged staged = sample.stage();
            expect_all_right(instances, staged.argument, *staged.trial, run_once);
        }
    }
}

using ContractStreams = OnGpu<Contract>;

TEST_F(ContractStreams, AllWorkGoesToTheCallersStream) {
    const Stream stream = make_stream();
    const Delay delay;
    for (const Sample& sample : samples_) {
        const Sample::Staged source = sample.stage();
        const Sample::Staged staged = sample.stage();
        const std::vector<DeviceTensor*> from = source.trial->tensors();
        const std::vector<DeviceTensor*> to = staged.trial->tensors();
        // Work that does not wait its turn reads NaN, or is overwritten.
        const auto run_behind_copies = [&](const AnyCall& call) {
            for (const DeviceTensor* tensor : to) {
                HIP_CHECK_ERROR(hipMemset(tensor->data(), 0xFF, tensor->bytes()));
            }
            HIP_CHECK_ERROR(hipDeviceSynchronize());
            delay.enqueue(stream.get());
            for (std::size_t i = 0; i < to.size(); ++i)
                enqueue_copy(*to[i], *from[i], stream.get());
            call.run({stream.get()});
            HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
            EXPECT_EQ(call.trial.fault(call.kernel()), "") << call.instance.name;
        };
        expect_all_right(instances_of(sample), staged.argument, *staged.trial, run_behind_copies);
    }
}

TEST_F(ContractStreams, AGraphCapturesAFirstRunAndOutlivesItsArgument) {
    in_fresh_process([this] {
        const Stream stream = make_stream();
        for_each_taker([&](const AnyCall& call, const Sample::Staged& staged) {
            const Graph graph = capture(stream.get(), [&] {
                call.instance.invoker->Run(staged.argument(call.instance).get(), {stream.get()});
            });
            replay(graph, stream.get());
            EXPECT_EQ(call.trial.fault(call.kernel()), "");
        });
    });
}

TEST_F(ContractStreams, AGraphReplaysWithAndWithoutAWorkspace) {
    const Stream stream = make_stream();
    expect_right(replayed_twice(stream.get()));
}

}  // namespace
}  // namespace ck::test
