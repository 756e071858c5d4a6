// A convolution's kernels give the same bits on any number of threads, and can keep many busy.
#include "runner.hpp"

namespace ck::cpu {
namespace {

using enum core::ElementType;
using core::Direction;

struct Layer {
    int groups;
    int c;
    int k;
    int size;
    int step;
};

constexpr Layer kLayers[] = {{1, 8, 70, 41, 1}, {1, 260, 140, 6, 1}, {1, 3, 32, 83, 2},
                             {70, 1, 1, 41, 1}, {21, 4, 4, 9, 2},    {11, 16, 12, 9, 1}};

class CpuConvolution : public TypesTest {
  protected:
    /// SiLU(A * B + D) with 3 x 3 taps. Overlapping rows let one small array serve as all.
    core::ImplicitMatmul problem_of(const Layer& layer, Direction direction) const {
        const core::WindowAxis axis{layer.size, (layer.size - 1) / layer.step + 1, 3, layer.step, 1,
                                    1};
        const core::Geometry geometry{
            layer.groups, 1, layer.c, layer.k, {{1, 1, 1, 1, 1, 0}, axis, axis}};
        const auto rows = [&](int channels) {
            return core::InputMatrix{values_.data(), 3, 1, {0, channels}};
        };
        core::Matmul matmul{.types = GetParam(),
                            .m = geometry.y_pixels(),
                            .n = layer.k,
                            .k = layer.c,
                            .a = rows(layer.c),
                            .b = rows(layer.c).transposed(),
                            .ds = {},
                            .e = {},
                            .epilogue = {.steps = {{core::StepKind::Add, 1, 0},
                                                   {core::StepKind::SigmoidGate, 1, 0}},
                                         .count = 2},
                            .batch = {1, layer.groups}};
        if (direction == Direction::BackwardData) {
            std::tie(matmul.m, matmul.n, matmul.k) =
                std::tuple(geometry.x_pixels(), layer.c, layer.k);
            matmul.a = rows(layer.k);
            matmul.b = rows(layer.c);
        } else if (direction == Direction::BackwardWeight) {
            std::tie(matmul.m, matmul.n, matmul.k) =
                std::tuple(layer.k, geometry.taps() * layer.c, geometry.y_pixels());
            matmul.a = rows(layer.k).transposed();
            matmul.b = rows(layer.c);
        }
        matmul.ds[0] = rows(static_cast<int>(matmul.n));
        matmul.e = {nullptr, matmul.n * layer.groups, 1, {0, matmul.n}};
        return {direction, geometry, matmul, 7};
    }

    static core::ConvolutionKernels kernels_for(const core::ImplicitMatmul& problem) {
        core::ConvolutionKernels kernels;
        add_convolution_kernels(kernels);
        std::erase_if(kernels, [&](const auto& kernel) {
            return !kernel->takes({problem.direction, GetParam()}) ||
                   !kernel->plan(problem, device_with(1));
        });
        return kernels;
    }

  private:
    Elements values_ = Elements::random(GetParam().a, 1 << 15, 99, GetParam().a == I8 ? 1 : 0.01);
};

Elements result_of(const core::ConvolutionKernel& kernel, core::ImplicitMatmul problem,
                   int threads) {
    Elements e(problem.matmul.types.e, problem.matmul.m * problem.matmul.e.row_stride);
    problem.matmul.e.data = e.data();
    run(kernel, problem, threads);
    return e;
}

TEST_P(CpuConvolution, ThreadsChangeNoBit) {
    for (const Direction direction :
         {Direction::Forward, Direction::BackwardData, Direction::BackwardWeight}) {
        for (const Layer& layer : kLayers) {
            const core::ImplicitMatmul problem = problem_of(layer, direction);
            const core::ConvolutionKernels kernels = kernels_for(problem);
            ASSERT_FALSE(kernels.empty());
            for (const auto& kernel : kernels) {
                const Elements alone = result_of(*kernel, problem, 1);
                for (const int threads : {2, 7, 64}) {
                    EXPECT_TRUE(result_of(*kernel, problem, threads) == alone)
                        << kernel->name() << " on " << threads
                        << " threads: " << describe(problem.matmul);
                }
            }
        }
    }
}

TEST_P(CpuConvolution, APlainEpilogueHasTheBitsOfTheGeneralOne) {
    // 5 and 7 vectors of channels leave the last tile of a pixel overlapping. The last three end
    // inside a vector.
    constexpr Layer kFinished[] = {{1, 96, 80, 9, 1}, {1, 16, 32, 21, 2}, {80, 1, 1, 15, 1},
                                   {112, 1, 1, 9, 2}, {20, 4, 4, 15, 1},  {5, 16, 16, 9, 2},
                                   {1, 21, 75, 9, 1}, {37, 1, 1, 10, 1},  {7, 4, 4, 9, 2}};
    for (const Direction direction : {Direction::Forward, Direction::BackwardData}) {
        for (const Layer& layer : kFinished) {
            core::ImplicitMatmul problem = problem_of(layer, direction);
            core::Matmul& matmul = problem.matmul;
            for (const auto& kernel : kernels_for(problem)) {
                SCOPED_TRACE(kernel->name());
                expect_plain_as_general(matmul, matmul.m * matmul.e.row_stride,
                                        [&] { run(*kernel, problem, 3); });
            }
        }
    }
}

// Each thread that has work has buffers of its own.
TEST_P(CpuConvolution, BackwardWeightHasWorkForManyThreadsThoughEIsTiny) {
    const core::ImplicitMatmul problem = problem_of({1, 1, 1, 512, 1}, Direction::BackwardWeight);
    for (const auto& kernel : kernels_for(problem)) {
        EXPECT_GT(kernel->plan(problem, device_with(64))->workspace_bytes,
                  kernel->plan(problem, device_with(63))->workspace_bytes)
            << kernel->name();
    }
}

// A copy of x for one strip would not fit the cache.
TEST_P(CpuConvolution, OnlyPatchesServeBackwardWeightWithHugeSteps) {
    const auto names_for = [&](int step) {
        std::vector<std::string> names;
        for (const auto& kernel :
             kernels_for(problem_of({1, 20, 20, 9000, step}, Direction::BackwardWeight))) {
            names.push_back(kernel->name());
        }
        return names;
    };
    EXPECT_EQ(std::ranges::count(names_for(2), "cpu_by_taps"), GetParam().a == I8 ? 0 : 1);
    EXPECT_EQ(names_for(40), std::vector<std::string>{"cpu_implicit"});
}

INSTANTIATE_TEST_SUITE_P(, CpuConvolution,
                         testing::Values(types_of(F16, F16, F16, F16), types_of(F32, F32, F32, F32),
                                         types_of(I8, I8, I8, F32)),
                         TypesTest::name);

}  // namespace
}  // namespace ck::cpu
