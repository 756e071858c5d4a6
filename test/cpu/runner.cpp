#include "runner.hpp"

#include <cstring>

namespace ck::cpu {
namespace {

template <class Problem>
core::Kernels<Problem> takers(void (*add)(core::Kernels<Problem>&),
                              const core::MatmulTypes& types) {
    core::Kernels<Problem> kernels;
    add(kernels);
    std::erase_if(kernels, [&](const auto& kernel) { return !kernel->takes(types); });
    return kernels;
}

}  // namespace

runtime::Device device_with(int threads) {
    return {.ordinal = 0,
            .architecture = "cpu",
            .compute_units = threads,
            .cache_bytes = 0,
            .is_host = true};
}

core::MatmulKernels matmul_kernels(const core::MatmulTypes& types) {
    return takers(add_matmul_kernels, types);
}

core::GroupedKernels grouped_kernels(const core::MatmulTypes& types) {
    return takers(add_grouped_kernels, types);
}

template <class Problem>
void run(const core::Kernel<Problem>& kernel, const Problem& problem, int threads) {
    const std::vector<char> guard(4096, '\xFF');
    const runtime::Device device = device_with(threads);
    const core::Plan plan = *kernel.plan(problem, device);
    const runtime::Scratch scratch(device, plan.workspace_bytes + guard.size(), nullptr);
    std::memset(scratch.data(), guard.front(), plan.workspace_bytes + guard.size());
    kernel.launch(problem,
                  {.device = device, .plan = plan, .workspace = scratch.data(), .stream = nullptr});
    EXPECT_EQ(std::memcmp(scratch.data() + plan.workspace_bytes, guard.data(), guard.size()), 0)
        << kernel.name() << " writes past its workspace";
}

template void run(const core::MatmulKernel&, const core::Matmul&, int);
template void run(const core::GroupedKernel&, const core::GroupedMatmul&, int);
template void run(const core::ConvolutionKernel&, const core::ImplicitMatmul&, int);

void expect_plain_as_general(core::Matmul& matmul, long_index_t size,
                             const std::function<void()>& run_it) {
    using enum core::StepKind;
    const core::ElementType type = matmul.types.e;
    Elements residual = Elements::random(type, size, 99, 0.01);
    residual.set(size / 2, NAN);
    const Elements bias = Elements::random(type, matmul.n * matmul.batch.inner, 99, 0.02);
    matmul.types.ds[0] = matmul.types.ds[1] = type;
    matmul.types.d_count = 2;
    matmul.ds[1] = {bias.data(), 0, 1, {0, matmul.n}};
    const auto result_of = [&](int steps, bool is_in_place) {
        Elements e = is_in_place ? residual : Elements(type, size);
        matmul.e.data = e.data();
        matmul.ds[0] = {is_in_place ? e.data() : residual.data(), matmul.e.row_stride, 1,
                        matmul.e.batch_stride};
        // The last step changes nothing, but is not plain.
        matmul.epilogue = {.steps = {{Add, -0.5, 0}, {Clamp, -0.25, 1}, {Add, 2, 0}, {Scale, 1, 0}},
                           .count = steps};
        run_it();
        return e;
    };
    const Elements general = result_of(4, false);
    EXPECT_TRUE(std::isnan(general[size / 2]));
    EXPECT_TRUE(result_of(3, false) == general) << describe(matmul);
    EXPECT_TRUE(result_of(3, true) == general) << "in place: " << describe(matmul);
}

std::string TypesTest::name(const testing::TestParamInfo<core::MatmulTypes>& info) {
    return testing::PrintToString(info.param);
}

void TypesTest::SetUp() {
    if (matmul_kernels(GetParam()).empty()) GTEST_SKIP() << "DTYPES leaves these types out";
}

}  // namespace ck::cpu

void ck::core::PrintTo(const MatmulTypes& types, std::ostream* stream) {
    *stream << facts_of(types.a).name << "_by_" << facts_of(types.b).name << "_plus_"
            << facts_of(types.ds[0]).name << "_to_" << facts_of(types.e).name;
}
