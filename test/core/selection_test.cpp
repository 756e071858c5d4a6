// Choosing among kernels that only record their launches.
#include "core/composed.hpp"
#include "core/selecting_instance.hpp"
#include "problems.hpp"

namespace ck::test {
namespace {

template <class Problem>
class FakeKernel final : public Kernel<Problem> {
  public:
    using Planner = std::function<Result<Plan>(const Problem&)>;

    FakeKernel(std::string name, Planner planner)
        : name_(std::move(name)), planner_(std::move(planner)) {}

    std::string name() const override { return name_; }
    bool takes(const MatmulTypes& /*types*/) const override { return true; }
    Result<Plan> plan(const Problem& problem, const runtime::Device& /*device*/) const override {
        return planner_(problem);
    }
    void launch(const Problem& /*problem*/, const Launch& launch) const override {
        workspaces.push_back(launch.workspace);
    }

    mutable std::vector<const std::byte*> workspaces;

  private:
    std::string name_;
    Planner planner_;
};

template <class Problem>
auto fake(const std::string& name, const typename FakeKernel<Problem>::Planner& planner) {
    return std::make_shared<FakeKernel<Problem>>(name, planner);
}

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
