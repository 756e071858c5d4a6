// The number of threads changes neither the choice of kernel nor a bit of the result.
#include "runner.hpp"

namespace ck::cpu {
namespace {

using enum core::ElementType;

constexpr Size kSizes[] = {{131, 203, 300}, {5, 1100, 2100},   {900, 7, 530},
                           {790, 530, 9},   {40, 130, 300, 3}, {5, 9, 7, 1000}};
constexpr int kThreadCounts[] = {2, 3, 7, 64};

Elements result_of(const core::MatmulKernel& kernel, core::Matmul problem, int threads) {
    Elements e(problem.types.e, problem.m * problem.n * count_of(problem.batch));
    problem.e.data = e.data();
    run(kernel, problem, threads);
    return e;
}

std::vector<Elements> results_of(const core::GroupedKernel& kernel, core::GroupedMatmul problem,
                                 int threads) {
    std::vector<Elements> es;
    es.reserve(problem.groups.size());
    for (core::Matmul& group : problem.groups) {
        group.e.data = es.emplace_back(group.types.e, group.m * group.n).data();
    }
    run(kernel, problem, threads);
    return es;
}

class CpuThreads : public TypesTest {
  protected:
    /// SiLU(A B + D). Overlapping rows let one small array serve as all.
    core::Matmul problem_of(const Size& size, bool is_b_row_major) const {
        const core::InputMatrix matrix{values_.data(), 11, 1, {0, 3}};
        return {.types = GetParam(),
                .m = size.m,
                .n = size.n,
                .k = size.k,
                .a = matrix,
                .b = is_b_row_major ? matrix : matrix.transposed(),
                .ds = {matrix},
                .e = {nullptr, size.n, 1, {0, long_index_t{size.m} * size.n}},
                .epilogue = {.steps = {{core::StepKind::Add, 1, 0},
                                       {core::StepKind::SigmoidGate, 1, 0}},
                             .count = 2},
                .batch = {1, size.batch}};
    }

    std::vector<core::Matmul> problems() const {
        std::vector<core::Matmul> list;
        for (const Size& size : kSizes) {
            for (const bool by_rows : {true, false}) list.push_back(problem_of(size, by_rows));
        }
        return list;
    }

    const core::MatmulKernels& kernels() const { return kernels_; }

  private:
    core::MatmulKernels kernels_ = matmul_kernels(GetParam());
    Elements values_ = Elements::random(GetParam().a, 1 << 15, 99, GetParam().a == I8 ? 1 : 0.01);
};

TEST_P(CpuThreads, ChangeNoBit) {
    for (const core::Matmul& problem : problems()) {
        for (const auto& kernel : kernels()) {
            const Elements alone = result_of(*kernel, problem, 1);
            for (const int threads : kThreadCounts) {
                EXPECT_TRUE(result_of(*kernel, problem, threads) == alone)
                    << kernel->name() << " on " << threads << " threads: " << describe(problem);
            }
        }
    }
}

TEST_P(CpuThreads, GiveAPlainEpilogueTheBitsOfTheGeneralOne) {
    for (const Size& size : {Size{31, 203, 300}, Size{17, 96, 9, 3}, Size{41, 16, 530}}) {
        core::Matmul problem = problem_of(size, true);
        for (const auto& kernel : kernels()) {
            SCOPED_TRACE(kernel->name());
            expect_plain_as_general(problem, problem.m * problem.n * size.batch,
                                    [&] { run(*kernel, problem, 3); });
        }
    }
}

TEST_P(CpuThreads, GiveEachGroupTheBitsThatItWouldHaveAlone) {
    core::GroupedMatmul problem;
    for (const Size& size : kSizes) {
        for (int i = 0; i < size.batch; ++i) {
            problem.groups.push_back(problem_of({size.m + i % 3, size.n, size.k}, i % 2 == 0));
        }
    }
    for (const auto& kernel : grouped_kernels(GetParam())) {
        const std::vector<Elements> alone = results_of(*kernel, problem, 1);
        for (std::size_t i = 0; i < alone.size(); ++i) {
            const auto agrees = [&](const auto& plain) {
                return result_of(*plain, problem.groups[i], 1) == alone[i];
            };
            ASSERT_TRUE(std::ranges::any_of(kernels(), agrees))
                << kernel->name() << ", group " << i;
        }
        for (const int threads : kThreadCounts) {
            EXPECT_TRUE(results_of(*kernel, problem, threads) == alone)
                << kernel->name() << " on " << threads << " threads";
        }
    }
}

TEST_P(CpuThreads, ChangeNoChoiceOfKernel) {
    const auto choice = [&](const core::Matmul& problem, int threads) {
        const auto time = [&](const auto& kernel) {
            return kernel->plan(problem, device_with(threads))->microseconds;
        };
        return (*std::ranges::min_element(kernels(), {}, time))->name();
    };
    for (core::Matmul problem : problems()) {
        for (problem.m = 1; problem.m < 100; ++problem.m) {
            for (const int threads : kThreadCounts) {
                EXPECT_EQ(choice(problem, threads), choice(problem, 1)) << describe(problem);
            }
        }
    }
}

TEST_P(CpuThreads, MayComeFromAClientsParallelRegion) {
    const core::Matmul problem = problems().front();
    for (const auto& kernel : kernels()) {
        const Elements alone = result_of(*kernel, problem, 1);
#pragma omp parallel num_threads(3)
        EXPECT_TRUE(result_of(*kernel, problem, 7) == alone) << kernel->name();
    }
}

INSTANTIATE_TEST_SUITE_P(, CpuThreads,
                         testing::Values(types_of(F16, F16, F16, F16), types_of(F32, F32, F32, F32),
                                         types_of(F64, F64, F64, F64), types_of(I8, I8, I8, F32)),
                         TypesTest::name);

}  // namespace
}  // namespace ck::cpu
