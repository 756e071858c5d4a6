// Choosing among kernels that only record their launches.
#include "core/matmul/conversion.hpp"
#include "core/recipe/composed.hpp"
#include "core/selection/selecting_instance.hpp"
#include "fake_kernel.hpp"
#include "problems.hpp"

namespace ck::test {
namespace {

class Selection : public testing::Test {
  protected:
    void SetUp() override {
        if (!runtime::current_device()) GTEST_SKIP() << "there is no device";
    }

    alignas(runtime::kScratchAlignment) std::array<std::byte, 8192> memory_{};
};

TEST_F(Selection, ComposedKernelsCompeteAndTheirWorkspaceFollowsTheRecipes) {
    const auto planning = [](const Result<Plan>& plan) {
        return [=](const Matmul&) { return plan; };
    };
    const auto fast = fake<Matmul>("fast", planning(Plan{.microseconds = 1, .workspace_bytes = 7}));
    const auto refusing = fake<Matmul>("refusing", planning(Refusal{"it is too odd"}));
    const Kernels<Matmul> kernels{fake<Matmul>("slow", planning(Plan{.microseconds = 2})), fast,
                                  refusing};
    // With no K there is only the recipe of four products, which keeps one in 256 bytes.
    ComplexMatmul problem{packed_matmul(2, 3, 0), nullptr, nullptr, memory_.data()};
    problem.real.e.data = memory_.data();

    const SelectingInstance<ComplexMatmul> all(
        "auto", composed_from<ComplexMatmul>(takers_of({}, kernels)));
    EXPECT_EQ(all.kernel_name(problem), "fast");
    EXPECT_EQ(all.workspace_bytes(problem), 256 + 7 + runtime::kScratchAlignment - 1);
    all.run(problem, &memory_[1], {});
    EXPECT_EQ(fast->workspaces, std::vector<const std::byte*>(4, &memory_[512]));

    const SelectingInstance<ComplexMatmul> one(
        "one", composed_from<ComplexMatmul>(takers_of({}, Kernels<Matmul>{refusing})));
    EXPECT_EQ(one.refusal(problem), "it is too odd");
}

TEST_F(Selection, IsRememberedOnlyForTheSameInstanceDeviceAndFields) {
    int plans = 0;
    const auto counting = fake<Matmul>("counting", [&](const Matmul&) {
        ++plans;
        return Plan{};
    });
    const Roster<Matmul> roster = takers_of({}, MatmulKernels(8, counting));
    const SelectingInstance<Matmul> all("auto", roster);
    const auto is_planned = [&](const SelectingInstance<Matmul>& instance, const Matmul& problem) {
        plans = 0;
        EXPECT_EQ(instance.kernel_name(problem), "counting");
        return plans > 0;
    };
    std::vector problems(5, packed_matmul(2, 3, 4));
    problems[1].a.data = &memory_[4];
    problems[2].b.row_stride = 4;
    problems[3].epilogue = {.steps = {{StepKind::Scale, 2, 0}}, .count = 1};
    problems[4].epilogue = {.steps = {{StepKind::Scale, 3, 0}}, .count = 1};
    for (const Matmul& problem : problems) EXPECT_TRUE(is_planned(all, problem));
    for (const Matmul& problem : problems) EXPECT_FALSE(is_planned(all, problem));
    EXPECT_TRUE(is_planned(SelectingInstance<Matmul>("auto", roster), problems[0]));

    // The memory is bounded.
    for (int m = 3; m < 3000; ++m) is_planned(all, packed_matmul(m, 3, 4));
    EXPECT_TRUE(is_planned(all, problems[0]));

    const std::uint64_t id = new_instance_id();
    static const std::array<runtime::Device, 2> kDevices{};
    RecentPlan(id, kDevices[0], problems.data()).keep({});
    EXPECT_TRUE(RecentPlan(id, kDevices[0], problems.data()).find());
    EXPECT_FALSE(RecentPlan(id, kDevices[1], problems.data()).find());
}

TEST_F(Selection, ACheckStopsAtOneTakerAndSizingSparesRunItsPlans) {
    int plans = 0;
    MatmulKernels kernels;
    for (int m = 1; m <= 8; ++m) {
        kernels.push_back(fake<Matmul>("picky", [&plans, m](const Matmul& problem) -> Result<Plan> {
            ++plans;
            if (problem.m != m) return Refusal{"M is not " + std::to_string(m)};
            return Plan{};
        }));
    }
    const SelectingInstance<Matmul> all("auto", takers_of({}, kernels));
    for (const int m : {3, 8, 1, 5}) {
        EXPECT_EQ(all.refusal(packed_matmul(m, 3, 4)), "");
        plans = 0;
        EXPECT_EQ(all.refusal(packed_matmul(m, 5, 6)), "");
        EXPECT_EQ(plans, 1);
    }
    EXPECT_EQ(all.refusal(packed_matmul(9, 3, 4)), "M is not 8");

    Matmul problem = packed_matmul(2, 3, 4);
    all.workspace_bytes(problem);
    problem.a.data = problem.b.data = problem.e.data = memory_.data();
    plans = 0;
    all.run(problem, nullptr, {});
    EXPECT_EQ(plans, 0);
}

TEST_F(Selection, AComposedKernelIsLaunchedWithItsOwnPlan) {
    // The last two do not fit into the composed plan, so the kernel is asked again.
    for (const int variant : {0, 5, 1 << 20, 1 << 30, -1}) {
        const auto kernel = fake<Matmul>("only", [=](const Matmul&) {
            return Plan{.microseconds = 1, .workspace_bytes = 7, .variant = variant};
        });
        const SelectingInstance<Matmul> composed(
            "auto", composed_from<Matmul>(takers_of({}, MatmulKernels{kernel})));
        Matmul problem = packed_matmul(2, 3, 4);
        problem.a.data = problem.b.data = problem.e.data = memory_.data();
        composed.run(problem, memory_.data(), {});
        EXPECT_EQ(kernel->launched_plan.variant, variant);
        EXPECT_EQ(kernel->launched_plan.workspace_bytes, 7U);
    }
}

/// Needs a byte for each unaligned A, up to a limit.
auto copying_kernel(std::size_t limit) {
    return fake<GroupedMatmul>("copying", [=](const GroupedMatmul& problem) -> Result<Plan> {
        const std::size_t bytes = std::ranges::count_if(
            problem.groups, [](const Matmul& group) { return !is_aligned(group.a.data, 16); });
        if (bytes > limit) return Refusal{"too much to copy"};
        return Plan{.microseconds = static_cast<double>(bytes), .workspace_bytes = bytes};
    });
}

TEST_F(Selection, AWorkspaceSizedWithNullTensorsIsNeverOverrunByManyGroups) {
    constexpr std::size_t kGroups = 1000;
    const GroupedMatmul unplaced{std::vector(kGroups, packed_matmul(2, 2, 2))};
    GroupedMatmul mixed = unplaced;
    for (Matmul& group : mixed.groups) {
        group.a.data = group.b.data = group.e.data = memory_.data();
    }
    mixed.groups[7].a.data = &memory_[4];

    // This one wins when no tensor is aligned, and needs no workspace.
    const auto steady =
        fake<GroupedMatmul>("steady", [](const GroupedMatmul&) { return Plan{.microseconds = 5}; });
    for (const std::size_t limit : {kGroups, kGroups / 2}) {
        const auto copying = copying_kernel(limit);
        const SelectingInstance<GroupedMatmul> all("auto",
                                                   takers_of({}, GroupedKernels{copying, steady}));
        const bool suffices = all.workspace_bytes(unplaced) >= all.workspace_bytes(mixed);
        EXPECT_EQ(suffices, limit == kGroups);
        all.run(mixed, memory_.data(), {});
        EXPECT_EQ(copying->workspaces.at(0) == memory_.data(), suffices);
    }
}

}  // namespace
}  // namespace ck::test
