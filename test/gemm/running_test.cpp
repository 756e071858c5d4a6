// Timed runs, repeated runs and workspaces.
#include "gemm/fixture.hpp"
#include "support/contracts.hpp"

namespace ck::test {

std::vector<Sample> contract_samples() {
    constexpr index_t kSize = kOnEmulator ? 8 : 136;
    const Problem problem{.m = kOnEmulator ? 12 : 24,
                          .n = 3 * kSize,
                          .k = 4 * kSize,
                          .batch = 2,
                          .ds = {kInPlace, kInPlace},
                          .data = Data::Reals};
    const Problem groups{.groups = {problem, {.n = 8, .k = 8}, {.m = 5, .n = 24, .k = 77}}};
    Families ops = one_of_each_op();
    for (const char* name : {"Add RR,R>R f16*i8,f16>f16", "PassThrough RC>R f16*f8>f16"}) {
        const Family& mixed = family_named(f16(), name);
        if (mixed.is_built()) ops.push_back(&mixed);
    }
    std::vector<Sample> samples;
    for (const Family* family : ops) {
        samples.push_back(
            sample_of<Trial>(*family, family->kind == Kind::Grouped ? groups : problem));
    }
    return samples;
}

namespace {

CK_SUITE_FOR(Running, GemmTest, &f16());
CK_SUITE_FOR_EVERY_TYPE(Repeating, GemmTest);

TEST_P(Running, TimingDoesNotChangeTheAnswer) {
    Problem problem = ones(16, 16, 512);
    problem.e.values = all(7);
    problem.k_parts = 4;
    expect_right(splitting(), problem,
                 timed(kOnEmulator ? kFewRepeats : StreamConfig{nullptr, true}));
}

TEST_P(Running, ATimedRunInPlaceCountsOnce) {
    for (const Problem& problem : problems_in_place()) {
        expect_right(fused(), problem, timed(kFewRepeats));
    }
    const Problem shifted{
        .m = 16, .n = 24, .k = 8, .ds = {kInPlace}, .e = {.padding = 3, .offset = 1}};
    expect_right(named("Bilinear RC,R>R"), shifted, timed(kFewRepeats));
}

TEST_P(Running, ATimedRunWithNoRepeatsStillRuns) {
    expect_right(plain(), ones(16, 16, 16), timed({nullptr, true, 0, 0, 0}));
}

TEST_P(Running, FlushingTheCacheDoesNotChangeTheAnswer) {
    // Instance 0 alone, since each flush writes twice the size of the cache.
    Trial trial(fused(), {.m = 16, .n = 24, .k = 32, .ds = {kBroadcast, kInPlace}});
    const Instance general = std::move(fused().instances().at(0));
    const auto argument = fused().make_argument(general, trial.arguments());
    const Stream stream = make_stream();
    for (const StreamConfig& config : {StreamConfig{stream.get(), true, 0, 1, 2, true},
                                       StreamConfig{stream.get(), true, 0, 1, 2, false, 2}}) {
        trial.reset();
        timed(config)({.instance = general, .argument = *argument, .trial = trial});
        EXPECT_EQ(trial.fault(), "");
    }
}

TEST_P(Repeating, RunsRepeatBitForBit) {
    for (const Problem& problem : thinned(problems_in_place(Data::Reals), 3)) {
        expect_right(fused(), problem, run_to_the_same_bits);
    }
}

// If it were not written, Run would have allocated scratch in its place.
TEST_P(Running, AWorkspaceThatIsGivenIsUsed) {
    bool any_was_given = false;
    for (const Problem& problem : problems_in_place()) {
        expect_right(fused(), problem, [&](const Call& call) {
            call.run();
            if (call.argument.p_workspace_ == nullptr) return;
            any_was_given = true;
            EXPECT_TRUE(has_written_its_workspace(call)) << call.instance.name;
        });
    }
    if (!any_was_given) GTEST_SKIP() << "no instance asks for a workspace";
}

TEST_P(Running, AWorkspaceSizedWithNullTensorsFitsAnyRealOnes) {
    alignas(256) std::array<half_t, 8> memory{};  // Nothing runs, so only the addresses matter.
    const auto expect_enough = [&](index_t m, index_t n, index_t k) {
        const Arguments no_tensors{
            .m = m, .n = n, .k = k, .stride_a = k, .stride_b = k, .stride_e = n};
        for (const Instance& instance : selected_instances(plain())) {
            const auto size_for = [&](const Arguments& arguments) {
                const auto argument = plain().make_argument(instance, arguments);
                return instance.op->GetWorkSpaceSize(argument.get());
            };
            const std::size_t reported = size_for(no_tensors);
            constexpr std::array kOffsets{0, 1, 4};
            for (std::size_t mixture = 0; mixture < 27; ++mixture) {
                Arguments real = no_tensors;
                real.a = &memory[kOffsets[mixture % 3]];
                real.b = &memory[kOffsets[mixture / 3 % 3]];
                real.e = &memory[kOffsets[mixture / 9]];
                EXPECT_GE(reported, size_for(real))
                    << instance.name << ": " << m << 'x' << n << 'x' << k << ", " << mixture;
            }
        }
    };
    for (const Problem& problem : problems_in_place()) {
        expect_enough(problem.m, problem.n, problem.k);
    }
    expect_enough(664, 632, 3984);      // On an H100, a tile splits K if E alone is unaligned.
    expect_enough(70'000, 64, 65'536);  // A is too large to repack, but B is not.
}

TEST_P(Running, AnInvokerOutlivesItsOpAndServesManyArguments) {
    Trial first(plain(), ones(16, 24, 8));
    Trial second(plain(), ones(5, 3, 40));
    Instance general = std::move(plain().instances().at(0));
    const auto first_argument = plain().make_argument(general, first.arguments());
    const auto second_argument = plain().make_argument(general, second.arguments());
    general.op.reset();

    general.invoker->Run(second_argument.get());
    general.invoker->Run(first_argument.get());
    EXPECT_EQ(first.fault(), "");
    EXPECT_EQ(second.fault(), "");
}

TEST_P(Running, TheLogNamesTheKernelAndTheProblem) {
    expect_right(plain(), ones(16, 24, 8), [](const Call& call) {
        testing::internal::CaptureStderr();
        call.run({.log_level_ = 1});
        const std::string kernel = call.instance.op->GetKernelName(&call.argument);
        EXPECT_TRUE(mentions(testing::internal::GetCapturedStderr(), {kernel, "16 x 24 x 8"}));
    });
}

}  // namespace
}  // namespace ck::test
