// Numbers that break careless kernels, and the samples for the contracts of a run.
#include "reduction/trial.hpp"
#include "support/contracts.hpp"

namespace ck::test::reduction {
namespace {

/// Rows along memory, rows across it, and groups, each of `length` values.
std::vector<Problem> arrangements(index_t rows, index_t length,
                                  const decltype(Problem::fill)& fill) {
    return {{.lengths = {rows, length}, .dims = {1}, .fill = fill},
            {.lengths = {length, rows}, .dims = {0}, .fill = fill},
            {.lengths = {length / 2, rows, 2}, .dims = {0, 2}, .fill = fill}};
}

class ArrangedTest : public FamilyTest {
  protected:
    void expect_right_anywhere(index_t rows, index_t length, const decltype(Problem::fill)& fill) {
        for (const Problem& problem : arrangements(rows, length, fill)) expect_right(problem);
    }
};

using NormalizationNumbers = ArrangedTest;
CK_FOR_FAMILIES(NormalizationNumbers, families_of({"norm_f32", "subtract_norm_f32"}));

TEST_P(NormalizationNumbers, VarianceDoesNotCancel) {
    for (const index_t length : {128, 256, kOnEmulator ? 2050 : 20002}) {
        expect_right_anywhere(3, length, [](long_index_t row, long_index_t column) {
            if (row == 2) return column == 0 ? 1e6 : static_cast<double>(column % 3);
            return (row == 0 ? 30000 : 16e6) + static_cast<double>(column % 2 * (2 - row));
        });
    }
}

TEST_P(NormalizationNumbers, EqualValuesGiveZeros) {
    for (const index_t length : {6, 256, 1002}) {
        expect_right_anywhere(3, length, [](long_index_t row, long_index_t) {
            return std::array{0.1, 30001.7, -3e38}[row];
        });
    }
}

using HalfNormalization = ArrangedTest;
CK_FOR_FAMILIES(HalfNormalization, families_of({"norm_f16", "norm_bf16"}));

TEST_P(HalfNormalization, LargeValuesKeepTheirDifferences) {
    for (const index_t length : {96, 1002}) {
        expect_right_anywhere(2, length, [](long_index_t row, long_index_t column) {
            return 59904.0 + static_cast<double>(column % 2 * row * 256);
        });
    }
}

using NonFinite = ArrangedTest;
CK_FOR_FAMILIES(NonFinite, families_of({"add_f32", "mul_f32", "min_f16", "max_f64", "amax_f32",
                                        "indexed_max_f32", "indexed_min_f64", "softmax_f32",
                                        "softmax_f16", "norm_f32", "norm_f16"}));

TEST_P(NonFinite, NaNReachesItsOwnRow) {
    for (const index_t length : {4, 1302}) {
        expect_right_anywhere(5, length, [&](long_index_t row, long_index_t column) {
            const bool spoiled =
                row > 0 && row < 4 && column >= (row - 1) * (length - 1) / 2 && column % 5 != 4;
            return spoiled && (column < 2 || row > 1) ? NAN : column == 2 ? -1.0 : 1.0;
        });
    }
}

using SoftmaxNumbers = ArrangedTest;
CK_FOR_FAMILIES(SoftmaxNumbers, families_of({"softmax_f32", "softmax_f16", "softmax_bf16"}));

TEST_P(SoftmaxNumbers, InfinitiesAndLargeValues) {
    const double lowest = family().types[kX] == &f16() ? -65504 : -3e38;
    const double rows[][4] = {{0, 0, 0, 0},
                              {1000, 1000, -HUGE_VAL, -HUGE_VAL},
                              {0, NAN, 0, 0},
                              {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, 3},
                              {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                              {1, HUGE_VAL, 2, 3},
                              {lowest, lowest, lowest, lowest},
                              {lowest, -lowest, 0, 0}};
    for (const index_t length : {4, 2400}) {
        expect_right_anywhere(std::ssize(rows), length, [&](long_index_t row, long_index_t column) {
            return rows[row][column * 4 / length];
        });
    }
}

using Extremes = ArrangedTest;
CK_FOR_FAMILIES(Extremes, families_of({"indexed_max_f32", "indexed_min_f64", "indexed_amax_bf16",
                                       "min_f16"}));

TEST_P(Extremes, TiesAndInfinitiesGiveTheFirstIndex) {
    expect_right_anywhere(4, 1302, [](long_index_t row, long_index_t column) {
        return std::array{0.0, HUGE_VAL, -HUGE_VAL,
                          column < 700      ? 0
                          : column % 2 == 0 ? 1.0
                                            : -1.0}[row];
    });
}

class HugeNormalization : public FamilyTest {
    void SetUp() override {
        if (kOnEmulator) GTEST_SKIP() << "would take days";
        FamilyTest::SetUp();
    }
};
CK_FOR_FAMILIES(HugeNormalization, families_of({"norm_f16"}));

/// In place, so that it takes 8 GiB and not 16.
TEST_P(HugeNormalization, RowsAreRightToTheVeryEnd) {
    constexpr index_t kRows = 4194305;
    constexpr index_t kLength = 1024;
    constexpr std::size_t kRowBytes = kLength * sizeof(half_t);
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    HIP_CHECK_ERROR(hipMemGetInfo(&free_bytes, &total_bytes));
    if (free_bytes < std::size_t{10} << 30) GTEST_SKIP() << "needs 10 GiB of free memory";

    Trial one_row(family(), {.lengths = {1, kLength},
                             .dims = {1},
                             .in_place = true,
                             .saves = false,
                             .fill = [](long_index_t, long_index_t column) {
                                 return static_cast<double>(column % 2 * 2);
                             }});
    std::byte* first = one_row.tensor(kX).data();
    const DeviceMem memory(kRows * kRowBytes);
    auto* x = static_cast<std::byte*>(memory.GetDeviceBuffer());
    const auto copy = [](std::byte* to, const std::byte* from, std::size_t rows) {
        HIP_CHECK_ERROR(hipMemcpy(to, from, rows * kRowBytes, hipMemcpyDeviceToDevice));
    };
    Arguments arguments = one_row.arguments();
    arguments.lengths[0] = kRows;
    arguments.data[kX] = arguments.data[kY] = x;

    for (const Instance& instance : family().instances()) {
        if (!kOnGpu && instance.name != "auto") break;
        one_row.reset();
        copy(x, first, 1);
        for (std::size_t rows = 1; rows < kRows; rows *= 2)
            copy(x + rows * kRowBytes, x, std::min(rows, kRows - rows));
        const auto argument = family().make_argument(instance, arguments);
        if (!should_run(instance, *argument)) continue;
        instance.invoker->Run(argument.get());
        // Around the offsets of 2^31 and 2^32, in bytes and in elements.
        for (const std::size_t row :
             {0, 1 << 20, (1 << 21) - 1, 1 << 21, 3 << 20, kRows - 2, kRows - 1}) {
            copy(first, x + row * kRowBytes, 1);
            EXPECT_EQ(one_row.fault(), "") << instance.name << ", row " << row;
        }
    }
}

}  // namespace
}  // namespace ck::test::reduction

std::vector<ck::test::Sample> ck::test::contract_samples() {
    using namespace reduction;
    const auto inexact = [](long_index_t row, long_index_t column) {
        return std::sin(static_cast<double>(row + 7 * column));
    };
    std::vector<Sample> samples;
    for (const Family* family : families_of({"norm1_f16_to_f32", "softmax_f16", "norm_f16"})) {
        for (Problem problem : arrangements(3, kOnEmulator ? 600 : 40000, inexact)) {
            problem.alpha = problem.beta = 2;
            problem.in_place = family->kind != Kind::Reduce;
            problem.x.offset = problem.dims.size() == 1 ? 0 : 3;
            samples.push_back(sample_of<Trial>(*family, problem));
        }
    }
    return samples;
}
