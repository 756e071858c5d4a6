// The number of threads changes neither the choice of kernel nor a bit of the result.
#include <random>

#include "cpu/kernels.hpp"
#include "element_test.hpp"

namespace ck::cpu {
namespace {

using Codes = std::vector<std::uint16_t>;

struct Shape {
    int m;
    int n;
    int k;
};

constexpr Shape kShapes[] = {{131, 203, 300}, {5, 1100, 2100}, {900, 7, 530}, {790, 530, 9}};
constexpr int kThreadCounts[] = {2, 3, 7, 64};

runtime::Device device_with(int threads) {
    return {.ordinal = 0,
            .architecture = "cpu",
            .compute_units = threads,
            .cache_bytes = 0,
            .is_host = true};
}

Codes run(const core::MatmulKernel& kernel, core::Matmul problem, int threads) {
    const runtime::Device device = device_with(threads);
    const core::Plan plan = *kernel.plan(problem, device);
    const runtime::Scratch workspace(device, plan.workspace_bytes, nullptr);
    Codes e(problem.m * problem.n, UINT16_MAX);
    problem.e.data = e.data();
    kernel.launch(
        problem,
        {.device = device, .plan = plan, .workspace = workspace.data(), .stream = nullptr});
    return e;
}

template <class Element>
class CpuThreads : public ElementTest<Element> {
  protected:
    using T = typename Element::Type;

    CpuThreads() {
        add_matmul_kernels(kernels_);
        std::erase_if(kernels_,
                      [](const auto& kernel) { return !kernel->takes(CpuThreads::kTypes); });
        std::minstd_rand random;
        std::uniform_real_distribution<float> value(-1, 1);
        for (T& element : values_) element = type_convert<T>(value(random));
    }

    const core::MatmulKernels& kernels() const { return kernels_; }

    /// SiLU(A B + D), with B in each layout. Overlapping rows let one small array serve as all.
    std::vector<core::Matmul> problems() const {
        const core::InputMatrix matrix{values_.data(), 11, 1};
        std::vector<core::Matmul> list;
        for (const auto [m, n, k] : kShapes) {
            for (const core::InputMatrix& b : {matrix, matrix.transposed()}) {
                list.push_back({.types = this->kTypes,
                                .m = m,
                                .n = n,
                                .k = k,
                                .a = matrix,
                                .b = b,
                                .ds = {matrix},
                                .e = {nullptr, n, 1},
                                .epilogue = {.steps = {{core::StepKind::Add, 1, 0},
                                                       {core::StepKind::SigmoidGate, 1, 0}},
                                             .count = 2}});
            }
        }
        return list;
    }

  private:
    core::MatmulKernels kernels_;
    std::vector<T> values_ = std::vector<T>(1 << 15);
};

TYPED_TEST_SUITE(CpuThreads, ElementTypes);

TYPED_TEST(CpuThreads, ChangeNoBit) {
    for (const core::Matmul& problem : this->problems()) {
        for (const auto& kernel : this->kernels()) {
            const Codes alone = run(*kernel, problem, 1);
            for (const int threads : kThreadCounts) {
                EXPECT_TRUE(run(*kernel, problem, threads) == alone)
                    << kernel->name() << " on " << threads << " threads: " << describe(problem);
            }
        }
    }
}

TYPED_TEST(CpuThreads, ChangeNoChoiceOfKernel) {
    const auto choice = [&](const core::Matmul& problem, int threads) {
        const auto time = [&](const auto& kernel) {
            return kernel->plan(problem, device_with(threads))->microseconds;
        };
        return (*std::ranges::min_element(this->kernels(), {}, time))->name();
    };
    for (core::Matmul problem : this->problems()) {
        for (problem.m = 1; problem.m < 100; ++problem.m) {
            for (const int threads : kThreadCounts) {
                EXPECT_EQ(choice(problem, threads), choice(problem, 1)) << describe(problem);
            }
        }
    }
}

TYPED_TEST(CpuThreads, MayComeFromAClientsParallelRegion) {
    const core::Matmul problem = this->problems().front();
    for (const auto& kernel : this->kernels()) {
        std::array<Codes, 3> results;
#pragma omp parallel for num_threads(results.size())
        for (Codes& result : results) result = run(*kernel, problem, 7);
        const Codes alone = run(*kernel, problem, 1);
        for (const Codes& result : results) EXPECT_TRUE(result == alone) << kernel->name();
    }
}

}  // namespace
}  // namespace ck::cpu
