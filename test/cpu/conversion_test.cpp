// The vector loads and stores, held to the scalar conversions.
#include "runner.hpp"

namespace ck::cpu {
namespace {

using enum core::ElementType;

void expect_values(core::Matmul problem, const Elements& wanted) {
    for (const auto& kernel : matmul_kernels(problem.types)) {
        Elements e(problem.types.e, wanted.size());
        problem.e.data = e.data();
        run(*kernel, problem);
        for (long_index_t i = 0; i < e.size(); ++i) {
            ASSERT_TRUE(e[i] == wanted[i] || (std::isnan(e[i]) && std::isnan(wanted[i])))
                << kernel->name() << " gives " << e[i] << " at " << i << ", not " << wanted[i];
        }
    }
}

Elements converted(const Elements& from, core::ElementType type) {
    Elements to(type, from.size());
    for (long_index_t i = 0; i < from.size(); ++i) to.set(i, from[i]);
    return to;
}

using CpuFactor = TypesTest;

TEST_P(CpuFactor, EveryCodeSurvivesAProduct) {
    const Elements codes = Elements::all_codes(GetParam().b);
    const float one = 1;
    core::Matmul problem{};
    problem.types = GetParam();
    problem.types.d_count = 0;
    problem.m = problem.k = 1;
    problem.n = codes.size();
    problem.a = {&one, 0, 0};
    problem.b = {codes.data(), 0, 1};
    problem.e = {nullptr, 0, 1};
    expect_values(problem, converted(codes, F32));
}

constexpr core::MatmulTypes with_factor(core::ElementType type) {
    return types_of(F32, type, F32, F32);
}

INSTANTIATE_TEST_SUITE_P(, CpuFactor,
                         testing::Values(with_factor(F16), with_factor(BF16), with_factor(I8),
                                         with_factor(F8Ocp), with_factor(BF8Ocp),
                                         with_factor(F8Fnuz), with_factor(BF8Fnuz)),
                         TypesTest::name);

using CpuOperand = TypesTest;

/// Every sign and exponent of f32, with the ties of each narrower type and their neighbours. As
/// i32s, these are the values that f32 rounds.
Elements hard_words(core::ElementType type) {
    constexpr std::uint32_t kLowHalves[] = {0, 1, 0x0FFF, 0x1000, 0x1001, 0x3000, 0x8000, 0xFFFF};
    Elements words(type, std::ssize(kLowHalves) << 16);
    auto* word = static_cast<std::uint32_t*>(words.data());
    for (std::uint32_t high = 0; high < 1 << 16; ++high) {
        for (const std::uint32_t low : kLowHalves) *word++ = high << 16 | low;
    }
    return words;
}

TEST_P(CpuOperand, ReachesEAsRoundToWouldHaveIt) {
    constexpr int kColumns = 128;
    const core::ElementType type = GetParam().ds[0];
    const Elements d = facts_of(type).bytes == 4 ? hard_words(type) : Elements::all_codes(type);
    core::Matmul problem{};
    problem.types = GetParam();
    problem.m = d.size() / kColumns;
    problem.n = kColumns;
    problem.ds[0] = {d.data(), kColumns, 1};
    problem.e = {nullptr, kColumns, 1};
    problem.epilogue = {.steps = {{core::StepKind::Add, 1, 0}}, .count = 1};
    expect_values(problem, converted(converted(d, F32), GetParam().e));
}

constexpr core::MatmulTypes from(core::ElementType d) { return types_of(F32, F32, d, F32); }
constexpr core::MatmulTypes to(core::ElementType e) { return types_of(F32, F32, F32, e); }

INSTANTIATE_TEST_SUITE_P(, CpuOperand,
                         testing::Values(from(F16), from(BF16), from(I8), from(I32), to(F16),
                                         to(BF16), to(I8), to(I32), to(core::kElementType<f8_t>),
                                         to(core::kElementType<bf8_t>)),
                         TypesTest::name);

}  // namespace
}  // namespace ck::cpu
