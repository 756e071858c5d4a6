// Numbers that break careless kernels, and the contracts of a run.
#include "reduction/trial.hpp"

namespace ck::test::reduction {
namespace {

/// Rows along memory, rows across it, and groups, each of `length` values.
std::vector<Problem> arrangements(index_t rows, index_t length,
                                  const decltype(Problem::fill)& fill) {
    return {{.lengths = {rows, length}, .dims = {1}, .fill = fill},
            {.lengths = {length, rows}, .dims = {0}, .fill = fill},
            {.lengths = {length / 2, rows, 2}, .dims = {0, 2}, .fill = fill}};
}

void expect_right_anywhere(const Family& family, index_t rows, index_t length,
                           const decltype(Problem::fill)& fill) {
    for (const Problem& problem : arrangements(rows, length, fill)) expect_right(family, problem);
}

using NormalizationNumbers = FamilyTest;
CK_FOR_FAMILIES(NormalizationNumbers, families_of({"norm_f32", "subtract_norm_f32"}));

TEST_P(NormalizationNumbers, VarianceDoesNotCancel) {
    for (const index_t length : {128, 256, kOnEmulator ? 2050 : 20002}) {
        expect_right_anywhere(family(), 3, length, [](long_index_t row, long_index_t column) {
            if (row == 2) return column == 0 ? 1e6 : static_cast<double>(column % 3);
            return (row == 0 ? 30000 : 16e6) + static_cast<double>(column % 2 * (2 - row));
        });
    }
}

TEST_P(NormalizationNumbers, EqualValuesGiveZeros) {
    for (const index_t length : {6, 256, 1002}) {
        expect_right_anywhere(family(), 3, length, [](long_index_t row, long_index_t) {
            return std::array{0.1, 30001.7, -3e38}[row];
        });
    }
}

using HalfNormalization = FamilyTest;
CK_FOR_FAMILIES(HalfNormalization, families_of({"norm_f16", "norm_bf16"}));

TEST_P(HalfNormalization, LargeValuesKeepTheirDifferences) {
    for (const index_t length : {96, 1002}) {
        expect_right_anywhere(family(), 2, length, [](long_index_t row, long_index_t column) {
            return 59904.0 + static_cast<double>(column % 2 * row * 256);
        });
    }
}

using NonFinite = FamilyTest;
CK_FOR_FAMILIES(NonFinite, families_of({"add_f32", "mul_f32", "min_f16", "max_f64", "amax_f32",
                                        "indexed_max_f32", "indexed_min_f64", "softmax_f32",
                                        "softmax_f16", "norm_f32", "norm_f16"}));

TEST_P(NonFinite, NaNReachesItsOwnRow) {
    for (const index_t length : {4, 1302}) {
        expect_right_anywhere(family(), 5, length, [&](long_index_t row, long_index_t column) {
            const bool spoiled =
                row > 0 && row < 4 && column >= (row - 1) * (length - 1) / 2 && column % 5 != 4;
            return spoiled && (column < 2 || row > 1) ? NAN : column == 2 ? -1.0 : 1.0;
        });
    }
}

using SoftmaxNumbers = FamilyTest;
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
        expect_right_anywhere(
            family(), std::ssize(rows), length,
            [&](long_index_t row, long_index_t column) { return rows[row][column * 4 / length]; });
    }
}

using Extremes = FamilyTest;
CK_FOR_FAMILIES(Extremes, families_of({"indexed_max_f32", "indexed_min_f64", "indexed_amax_bf16",
                                       "min_f16"}));

TEST_P(Extremes, TiesAndInfinitiesGiveTheFirstIndex) {
    expect_right_anywhere(family(), 4, 1302, [](long_index_t row, long_index_t column) {
        return std::array{0.0, HUGE_VAL, -HUGE_VAL,
                          column < 700      ? 0
                          : column % 2 == 0 ? 1.0
                                            : -1.0}[row];
    });
}

using ReductionRunning = FamilyTest;
CK_FOR_FAMILIES(ReductionRunning, families_of({"add_f32", "softmax_f32", "norm_f32"}));

const Problem kSplittable{.lengths = {2, 3001}, .dims = {1}, .alpha = 2, .beta = 2};

TEST_P(ReductionRunning, TimingChangesNoResult) {
    Problem in_place = kSplittable;
    in_place.in_place = true;
    for (const Problem& problem : {kSplittable, in_place}) {
        expect_right(family(), problem, [](const Instance& instance, BaseArgument& argument) {
            EXPECT_GT(instance.invoker->Run(&argument, {nullptr, true, 0, 1, 2}), 0);
        });
    }
}

TEST_P(ReductionRunning, AWorkspaceSizedWithNullTensorsIsEnough) {
    Problem problem = kSplittable;
    problem.x.offset = 3;
    Arguments unplaced = Trial(family(), problem).arguments();
    unplaced.data = {};
    expect_right(family(), problem, [&](const Instance& instance, BaseArgument& argument) {
        const auto bytes = static_cast<index_t>(
            instance.op->GetWorkSpaceSize(instance.make_argument(unplaced).get()));
        DeviceTensor workspace(i8(), {{{}, {{1, 0}}, {{bytes, 1}}}, 1}, {}, {});
        instance.op->SetWorkSpacePointer(&argument, workspace.data());
        instance.invoker->Run(&argument);
        HIP_CHECK_ERROR(hipDeviceSynchronize());
        workspace.download();
        EXPECT_EQ(
            workspace.fault("the workspace", {{1, 1, 1}, [](Place) { return Bounds{-128, 127}; }}),
            "");
    });
}

TEST_P(ReductionRunning, RunsRepeatBitForBit) {
    const auto inexact = [](long_index_t row, long_index_t column) {
        return std::sin(static_cast<double>(row + 7 * column));
    };
    for (const Problem& problem : arrangements(3, kOnEmulator ? 1000 : 100000, inexact)) {
        Trial trial(family(), problem);
        for (const Instance& instance : family().instances()) {
            const auto argument = instance.make_argument(trial.arguments());
            if (!instance.op->IsSupportedArgument(argument.get())) continue;
            const auto result = [&] {
                trial.reset();
                instance.invoker->Run(argument.get());
                EXPECT_EQ(trial.fault(), "") << instance.op->GetTypeString();
                return trial.tensor(kY).download();
            };
            EXPECT_TRUE(are_equal(result(), result())) << instance.op->GetTypeString();
        }
    }
}

class ReductionStreams : public FamilyTest {
    void SetUp() override {
        if (!kOnGpu) GTEST_SKIP() << "needs a GPU";
        FamilyTest::SetUp();
    }
};
CK_FOR_FAMILIES(ReductionStreams, families_of({"add_f32", "softmax_f16", "norm_f16"}));

TEST_P(ReductionStreams, AGraphReplaysARun) {
    const Stream stream = make_stream();
    expect_right(family(), {.lengths = {2, 100000}, .dims = {1}},
                 [&](const Instance& instance, BaseArgument& argument) {
                     const auto graph =
                         capture_graph(stream.get(), hipStreamCaptureModeGlobal,
                                       [&] { instance.invoker->Run(&argument, {stream.get()}); });
                     for (int replay = 0; replay < 2; ++replay)
                         HIP_CHECK_ERROR(hipGraphLaunch(graph.get(), stream.get()));
                     HIP_CHECK_ERROR(hipStreamSynchronize(stream.get()));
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
        if (!kOnGpu && instance.op->GetTypeString() != "auto") break;
        one_row.reset();
        copy(x, first, 1);
        for (std::size_t rows = 1; rows < kRows; rows *= 2)
            copy(x + rows * kRowBytes, x, std::min(rows, kRows - rows));
        instance.invoker->Run(instance.make_argument(arguments).get());
        // Around the offsets of 2^31 and 2^32, in bytes and in elements.
        for (const std::size_t row :
             {0, 1 << 20, (1 << 21) - 1, 1 << 21, 3 << 20, kRows - 2, kRows - 1}) {
            copy(first, x + row * kRowBytes, 1);
            EXPECT_EQ(one_row.fault(), "") << instance.op->GetTypeString() << ", row " << row;
        }
    }
}

}  // namespace
}  // namespace ck::test::reduction
