// Offsets beyond 32 bits. Each test allocates 4 or 5 GiB.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

using Half = std::uint16_t;

class HugeTest : public GemmTest {
  protected:
    void SetUp() override {
        GemmTest::SetUp();
        if (IsSkipped() || HasFailure()) return;
        if (!has_gigabytes()) GTEST_SKIP() << "needs a device with 6 GiB";
    }

    static std::vector<Half> line_of(double value, std::size_t length) {
        return std::vector<Half>(length, static_cast<Half>(type().encode(value)));
    }

    static void write(Half* address, const std::vector<Half>& line) {
        HIP_CHECK_ERROR(
            hipMemcpy(address, line.data(), line.size() * sizeof(Half), hipMemcpyHostToDevice));
    }

    static std::vector<Half> read(const Half* address, std::size_t length) {
        std::vector<Half> line(length);
        HIP_CHECK_ERROR(
            hipMemcpy(line.data(), address, length * sizeof(Half), hipMemcpyDeviceToHost));
        return line;
    }
};

CK_SUITE_FOR(Huge, HugeTest, &f16(), &bf16());
CK_SUITE_FOR(HugeScratch, LargeTest, &f16());

// B's lines overlap, but not those of its converted copy, which would take 2 TiB.
TEST_P(HugeScratch, IsAnErrorAndTheNextRunIsRight) {
    const Family& mixed = named("PassThrough RC>R f16*f8>f16");
    if (!is_built(mixed)) return;
    const Problem small{.m = 1, .n = 24, .k = 40};
    const auto enlarge = [](Arguments& x) {
        x.n = x.k = 1 << 20;
        x.stride_b = 1;
    };
    int failures = 0;
    for_each_call(mixed, small, enlarge, [&](const Call& call) {
        if (failures > 0 || call.instance.op->GetWorkSpaceSize(&call.argument) >> 40 == 0) return;
        ++failures;
        EXPECT_TRUE(throws([&] { call.run(); }, {"scratch", "memory"}));
        EXPECT_TRUE(call.trial.outputs_are_untouched());
    });
    if (failures == 0) GTEST_SKIP() << "no instance copies B";
    expect_right(mixed, small);
}

constexpr index_t kFarStride = 1 << 30;

/// Three lines of 64 elements, `kFarStride` apart.
class FarLines {
  public:
    Half* line(long_index_t index) const {
        return static_cast<Half*>(memory_.GetDeviceBuffer()) + index * kFarStride;
    }

  private:
    DeviceMem memory_{(std::size_t{2} * kFarStride + 64) * sizeof(Half)};
};

TEST_P(Huge, ManyElements) {
    if (kOnEmulator) GTEST_SKIP() << "too large for the emulator";
    constexpr index_t kRows = 65537;
    constexpr index_t kColumns = 32768;
    constexpr long_index_t kRowsPerRead = 7 * 32;

    const DeviceTensor a(type(), {packed(kRows, 8)}, [](Place place) { return place.row; },
                         {1, 7, 1});
    const DeviceTensor b(type(), {packed(kColumns, 8)}, [](Place /*place*/) { return 1; },
                         {1, 1, 1});
    const DeviceMem memory(sizeof(Half) * kRows * kColumns);
    Half* const e = static_cast<Half*>(memory.GetDeviceBuffer());

    std::vector<Half> expected;
    for (long_index_t row = 0; row < kRowsPerRead; ++row) {
        expected.insert(expected.end(), kColumns, type().encode(8.0 * (row % 7)));
    }
    for (const Instance& instance : selected_instances(plain())) {
        const auto argument = plain().make_argument(instance, {.a = a.data(),
                                                               .b = b.data(),
                                                               .e = e,
                                                               .m = kRows,
                                                               .n = kColumns,
                                                               .k = 8,
                                                               .stride_a = 8,
                                                               .stride_b = 8,
                                                               .stride_e = kColumns});
        if (!should_run(instance, *argument)) continue;
        HIP_CHECK_ERROR(hipMemset(e, 0xFF, memory.GetBufferSize()));
        instance.invoker->Run(argument.get());
        for (long_index_t row = 0; row < kRows; row += kRowsPerRead) {
            const std::vector<Half> found =
                read(e + row * kColumns, std::min(kRowsPerRead, kRows - row) * kColumns);
            if (std::equal(found.begin(), found.end(), expected.begin())) continue;
            const auto wrong = std::ranges::mismatch(found, expected).in1 - found.begin();
            ADD_FAILURE() << instance.name << ": E(" << row + wrong / kColumns << ", "
                          << wrong % kColumns << ") is " << type().values[found[wrong]];
            break;
        }
    }
}

TEST_P(Huge, FewRowsOfAFarApart) {
    const FarLines a;
    for (int row = 0; row < 3; ++row) write(a.line(row), line_of(row + 1, 8));
    Problem problem = ones(3, 8, 8);
    problem.expected = [](auto row, auto /*column*/) { return 8 * (row + 1); };
    expect_right_after(plain(), problem, [&](Arguments& x) {
        x.a = a.line(0);
        x.stride_a = kFarStride;
    });
}

TEST_P(Huge, BatchesFarApart) {
    const FarLines lines;
    const Family& batched = named("PassThrough Batched RC>R");
    const Arguments arguments{.a = lines.line(0),
                              .b = lines.line(0) + 16,
                              .e = lines.line(0) + 48,
                              .m = 2,
                              .n = 2,
                              .k = 8,
                              .stride_a = 8,
                              .stride_b = 8,
                              .stride_e = 2,
                              .batch = 3,
                              .batch_stride_a = kFarStride,
                              .batch_stride_b = kFarStride,
                              .batch_stride_e = kFarStride};
    for (const Instance& instance : selected_instances(batched)) {
        const auto argument = batched.make_argument(instance, arguments);
        if (!should_run(instance, *argument)) continue;
        for (int index = 0; index < 3; ++index) {
            write(lines.line(index), line_of(NAN, 64));
            write(lines.line(index), line_of(index + 1, 32));
        }
        instance.invoker->Run(argument.get());
        for (int index = 0; index < 3; ++index) {
            EXPECT_EQ(read(lines.line(index) + 48, 4), line_of(8 * (index + 1) * (index + 1), 4))
                << instance.name << ": matrix " << index;
        }
    }
}

// In the tests of three lines, the one tile starts at offset 0.
TEST_P(Huge, TilesStartFarApart) {
    constexpr index_t kSize = 272;
    constexpr index_t kStride = 9 << 20;
    const DeviceMem memory((std::size_t{kSize - 1} * kStride + 4L * kSize) * sizeof(Half));
    const auto line = [&](long_index_t tensor, long_index_t index) {
        return static_cast<Half*>(memory.GetDeviceBuffer()) + index * kStride + tensor * kSize;
    };
    const auto values = [](const auto& at) {
        std::vector<Half> all(kSize);
        for (int j = 0; j < kSize; ++j) all[j] = static_cast<Half>(type().encode(at(j)));
        return all;
    };
    // A and B are symmetric, so they suit every layout.
    for (int i = 0; i < kSize; ++i) {
        write(line(0, i), values([&](int j) { return i == j ? i % 5 + 1 : 0; }));
        write(line(1, i), values([&](int j) { return (i + j) % 7; }));
        write(line(2, i), line_of(i % 3, kSize));
    }
    const Arguments arguments{.a = line(0, 0),
                              .b = line(1, 0),
                              .ds = {line(2, 0)},
                              .e = line(3, 0),
                              .m = kSize,
                              .n = kSize,
                              .k = kSize,
                              .stride_a = kStride,
                              .stride_b = kStride,
                              .stride_ds = {kStride},
                              .stride_e = kStride};
    for (const Family* family : {&named("Add RR,R>R"), &named("Add RC,R>R"),
                                 &named("PassThrough CR>R"), &named("PassThrough CC>R")}) {
        const int ds = family->name.starts_with("Add") ? 1 : 0;
        for (const Instance& instance : selected_instances(*family)) {
            const auto argument = family->make_argument(instance, arguments);
            if (!should_run(instance, *argument)) continue;
            for (int i = 0; i < kSize; ++i) write(line(3, i), line_of(NAN, kSize));
            instance.invoker->Run(argument.get());
            for (int i = 0; i < kSize; ++i) {
                ASSERT_EQ(read(line(3, i), kSize),
                          values([&](int j) { return (i % 5 + 1) * ((i + j) % 7) + ds * (i % 3); }))
                    << instance.name << ": " << family->name << ", row " << i;
            }
        }
    }
}

TEST_P(Huge, EveryTensorFarApart) {
    // All four are 3 x 3 and share the three lines. B's lines are its rows or its columns.
    const FarLines lines;
    const Arguments arguments{.a = lines.line(0),
                              .b = lines.line(0) + 16,
                              .ds = {lines.line(0) + 32},
                              .e = lines.line(0) + 48,
                              .m = 3,
                              .n = 3,
                              .k = 3,
                              .stride_a = kFarStride,
                              .stride_b = kFarStride,
                              .stride_ds = {kFarStride},
                              .stride_e = kFarStride};
    for (const char* name : {"Add RR,R>R", "Add RC,R>R"}) {
        const Family& family = named(name);
        for (const Instance& instance : selected_instances(family)) {
            const auto argument = family.make_argument(instance, arguments);
            if (!should_run(instance, *argument)) continue;
            for (int index = 0; index < 3; ++index) {
                write(lines.line(index), line_of(NAN, 64));
                write(lines.line(index), line_of(index + 1, 3));
                write(lines.line(index) + 16, line_of(2, 3));
                write(lines.line(index) + 32, line_of(10 * index, 3));
            }
            instance.invoker->Run(argument.get());
            for (int row = 0; row < 3; ++row) {
                EXPECT_EQ(read(lines.line(row) + 48, 3), line_of(6 * (row + 1) + 10 * row, 3))
                    << instance.name << ": " << name << ", row " << row;
            }
        }
    }
}

}  // namespace
}  // namespace ck::test
