// Streams, graphs and threads.
#include <future>
#include <latch>
#include <thread>

#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

CK_SUITE_FOR(Streams, GpuTest, &f16());
CK_SUITE_FOR(Concurrency, GemmTest, &f16());

/// A is all `value` and B all ones, and E starts as 7.
Problem scaled(Problem all_ones, double value) {
    all_ones.a.values = all(value);
    all_ones.e.values = all(7);
    if (all_ones.expected) all_ones.expected = all(value * all_ones.k);
    for (Problem& group : all_ones.groups) group = scaled(group, value);
    return all_ones;
}

TEST_P(Streams, AllWorkGoesToTheCallersStream) {
    const Stream stream = make_stream();
    const Delay delay;
    for (const index_t padding : {0, 1}) {
        Problem problem = scaled(ones(16, 16, 512), 1);
        problem.a.padding = padding;
        problem.k_parts = 4;
        Trial source(splitting(), problem);
        expect_right(splitting(), problem, [&](const Call& call) {
            // Work that does not wait its turn reads NaN, and is then overwritten with 7.
            HIP_CHECK_ERROR(hipMemset(call.trial.tensor(Role::A).data(), 0xFF,
                                      call.trial.tensor(Role::A).bytes()));
            HIP_CHECK_ERROR(hipDeviceSynchronize());
            delay.enqueue(stream.get());
            enqueue_copy(call.trial.tensor(Role::A), source.tensor(Role::A), stream.get());
            enqueue_copy(call.trial.tensor(Role::E), source.tensor(Role::E), stream.get());
            call.run({stream.get()});
            HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
            EXPECT_EQ(call.trial.fault(), "") << call.instance.name;
        });
    }
}

/// Captures a run, destroys its argument, and replays it with A as 1, 2 and 3.
void expect_replays(const Family& family, const Instance& instance, const Problem& all_ones) {
    const Stream stream = make_stream();
    Trial captured(family, all_ones);
    auto argument = family.make_argument(instance, captured.arguments());
    if (!should_run(instance, *argument)) return;
    const Graph graph =
        capture(stream.get(), [&] { instance.invoker->Run(argument.get(), {stream.get()}); });
    argument.reset();

    const std::size_t groups = std::max<std::size_t>(all_ones.groups.size(), 1);
    for (const double value : {1, 2, 3}) {
        Trial wanted(family, scaled(all_ones, value));
        for (std::size_t group = 0; group < groups; ++group) {
            enqueue_copy(captured.tensor(Role::A, group), wanted.tensor(Role::A, group),
                         stream.get());
        }
        replay(graph, stream.get());
        for (std::size_t group = 0; group < groups; ++group) {
            enqueue_copy(wanted.tensor(Role::E, group), captured.tensor(Role::E, group), nullptr);
        }
        EXPECT_EQ(wanted.fault(), "") << instance.name << ": " << wanted.description();
    }
}

TEST_P(Streams, AGraphCapturesTheFirstRunOfAProcess) {
    in_fresh_process([] {
        for (const index_t padding : {0, 1}) {
            Problem problem = ones(16, 16, 512);
            problem.a.padding = padding;
            problem.k_parts = 4;
            for (const Instance& instance : selected_instances(splitting())) {
                expect_replays(splitting(), instance, problem);
            }
        }
    });
}

TEST_P(Streams, AGraphCapturesAFirstRunOfGroups) {
    in_fresh_process([] {
        const Family& grouped = named("PassThrough Grouped RC>R");
        const std::vector<Instance> instances = selected_instances(grouped);
        for (const Instance& instance : instances) {
            expect_replays(grouped, instance, {.groups = {ones(16, 16, 512), ones(5, 24, 77)}});
        }
        // More than a kernel's parameters hold.
        expect_replays(grouped, instances.at(0), {.groups = std::vector(300, ones(3, 8, 16))});
    });
}

// Blocks that share rows meet in the workspace, where a replay finds what the last one left.
TEST_P(Streams, EachReplayNormalizesWithItsOwnMoments) {
    const Family& layernorm = named("AddReluAdd Layernorm RC,RR>R");
    Problem problem = ones(kOnEmulator ? 2 : 200, kOnEmulator ? 16 : 1000, 64);
    problem.expected = nullptr;
    problem.ds[0] = {.stride = 0, .values = all(0)};
    problem.ds[1].values = [](auto row, auto column) { return (row + column) % 5; };
    for (const Instance& instance : selected_instances(layernorm)) {
        expect_replays(layernorm, instance, problem);
    }
}

TEST_P(Streams, AGraphReplaysWithAndWithoutAWorkspace) {
    const Stream stream = make_stream();
    for (const Problem& problem : problems_in_place()) {
        expect_right(fused(), problem, replayed_twice(stream.get()));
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

}  // namespace
}  // namespace ck::test
