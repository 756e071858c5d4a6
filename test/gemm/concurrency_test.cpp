// Streams, graphs, threads and devices.
#include <future>
#include <latch>
#include <thread>

#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_TYPED_SUITE(Streams, GpuTest);
CK_TYPED_SUITE(Concurrency, GemmTest);

using Graph = std::shared_ptr<std::remove_pointer_t<hipGraphExec_t>>;

/// Fails if `enqueue` makes a call that blocks, or that uses another stream.
Graph capture(hipStream_t stream, const std::function<void()>& enqueue) {
    hipGraph_t graph = nullptr;
    hipGraphExec_t executable = nullptr;
    HIP_CHECK_ERROR(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    EXPECT_NO_THROW(enqueue());
    HIP_CHECK_ERROR(hipStreamEndCapture(stream, &graph));
    HIP_CHECK_ERROR(hipGraphInstantiateWithFlags(&executable, graph, 0));
    HIP_CHECK_ERROR(hipGraphDestroy(graph));
    return {executable, hipGraphExecDestroy};
}

void replay(const Graph& graph, hipStream_t stream) {
    HIP_CHECK_ERROR(hipGraphLaunch(graph.get(), stream));
    HIP_CHECK_ERROR(hipStreamSynchronize(stream));
}

void enqueue_copy(const DeviceMatrix& to, const DeviceMatrix& from, hipStream_t stream) {
    HIP_CHECK_ERROR(
        hipMemcpyAsync(to.data(), from.data(), to.bytes(), hipMemcpyDeviceToDevice, stream));
}

/// A is all `value` and B all ones, and E starts as 7.
Problem scaled(Problem all_ones, double value) {
    all_ones.a.values = all(value);
    all_ones.e.values = all(7);
    all_ones.expected = all(value * all_ones.k);
    return all_ones;
}

TEST_P(Streams, AllWorkGoesToTheCallersStream) {
    const Stream stream = make_stream();
    const Delay delay;
    for (const index_t padding : {0, 1}) {
        Problem problem = scaled(ones(16, 16, 512), 1);
        problem.a.padding = padding;
        Trial source(plain(), problem);
        expect_right(plain(), problem, [&](const Call& call) {
            // Work that does not wait its turn reads NaN, and is then overwritten with 7.
            HIP_CHECK_ERROR(hipMemset(call.trial.a().data(), 0xFF, call.trial.a().bytes()));
            HIP_CHECK_ERROR(hipDeviceSynchronize());
            delay.enqueue(stream.get());
            enqueue_copy(call.trial.a(), source.a(), stream.get());
            enqueue_copy(call.trial.e(), source.e(), stream.get());
            call.run({stream.get()});
            HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
            EXPECT_EQ(call.trial.fault(), "") << call.instance.name;
        });
    }
}

TEST_P(Streams, AGraphCapturesTheFirstRunOfAProcess) {
    in_fresh_process([] {
        const Stream stream = make_stream();
        for (const index_t padding : {0, 1}) {
            Problem problem = ones(16, 16, 512);
            problem.a.padding = padding;
            Trial captured(plain(), problem);
            for (const Instance& instance : selected_instances(plain())) {
                auto argument = plain().make_argument(instance, captured.arguments());
                if (!should_run(instance, *argument)) continue;
                const Graph graph = capture(
                    stream.get(), [&] { instance.invoker->Run(argument.get(), {stream.get()}); });
                argument.reset();
                for (const double value : {1, 2, 3}) {
                    Trial wanted(plain(), scaled(problem, value));
                    enqueue_copy(captured.a(), wanted.a(), stream.get());
                    replay(graph, stream.get());
                    enqueue_copy(wanted.e(), captured.e(), nullptr);
                    EXPECT_EQ(wanted.fault(), "") << instance.name << ": " << wanted.description();
                }
            }
        }
    });
}

TEST_P(Streams, AGraphReplaysWithAndWithoutAWorkspace) {
    const Stream stream = make_stream();
    for (const Problem& problem : problems_in_place()) {
        expect_right(fused(), problem, [&](const Call& call) {
            const Graph graph = capture(stream.get(), [&] { call.run({stream.get()}); });
            replay(graph, stream.get());
            call.trial.e().reset();
            replay(graph, stream.get());
        });
    }
}

TEST_P(Concurrency, ThreadsMakeTheirFirstCallsTogether) {
    in_fresh_process([this] {
        constexpr int kThreads = kOnEmulator ? 4 : 16;
        std::latch all_ready(kThreads);
        std::vector<std::jthread> threads;
        threads.reserve(kThreads);
        for (int number = 0; number < kThreads; ++number) {
            threads.emplace_back([&, number] {
                const Stream stream = make_stream();
                const Family& family = plain();
                all_ready.arrive_and_wait();
                EXPECT_FALSE(family.instances().empty());
                expect_right(family, scaled(ones(64, 64, 64), number),
                             [&](const Call& call) { call.run({stream.get()}); });
            });
        }
    });
}

// Such a thread has no CUDA context yet, which only the runtime's own calls make for it.
TEST_P(Concurrency, AThreadsFirstCallIsARunOnAnothersBuffers) {
    for (const index_t padding : {0, 1}) {
        Problem problem = ones(16, 24, 64);
        problem.a.padding = padding;
        expect_right(plain(), problem, [](const Call& call) {
            std::async(std::launch::async, run_once, call).get();
        });
    }
}

TEST_P(Concurrency, OneOpRunsOnTwoDevices) {
    if (device_count() < 2) GTEST_SKIP() << "needs two devices";
    const std::vector<Instance> instances = selected_instances(plain());
    for (const int device : {0, 1, 0}) {
        HIP_CHECK_ERROR(hipSetDevice(device));
        Trial trial(plain(), {.m = 256, .n = 256, .k = 256});
        for (const Instance& instance : instances) {
            const auto argument = plain().make_argument(instance, trial.arguments());
            if (!should_run(instance, *argument)) continue;
            trial.e().reset();
            instance.invoker->Run(argument.get());
            EXPECT_EQ(trial.fault(), "") << instance.name << " on device " << device;
        }
    }
}

}  // namespace
}  // namespace ck::test
