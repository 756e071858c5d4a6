// Offsets beyond 32 bits. Each test allocates 4 GiB.
#include "gemm/fixture.hpp"

namespace ck::test {
namespace {

class HugeTest : public GemmTest {
  protected:
    void SetUp() override {
        GemmTest::SetUp();
        if (IsSkipped() || HasFailure()) return;
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        HIP_CHECK_ERROR(hipMemGetInfo(&free_bytes, &total_bytes));
        if (total_bytes < std::size_t{6} << 30) GTEST_SKIP() << "needs a device with 6 GiB";
    }

    static std::vector<Code> line_of(double value, std::size_t length) {
        return std::vector<Code>(length, type().encode(value));
    }

    static void write(Code* address, const std::vector<Code>& line) {
        HIP_CHECK_ERROR(
            hipMemcpy(address, line.data(), line.size() * sizeof(Code), hipMemcpyHostToDevice));
    }

    static std::vector<Code> read(const Code* address, std::size_t length) {
        std::vector<Code> line(length);
        HIP_CHECK_ERROR(
            hipMemcpy(line.data(), address, length * sizeof(Code), hipMemcpyDeviceToHost));
        return line;
    }
};

CK_TYPED_SUITE(Huge, HugeTest);

constexpr index_t kFarStride = 1 << 30;

/// Three lines of 64 elements, `kFarStride` apart.
class FarLines {
  public:
    Code* line(long_index_t index) const {
        return static_cast<Code*>(memory_.GetDeviceBuffer()) + index * kFarStride;
    }

  private:
    DeviceMem memory_{(std::size_t{2} * kFarStride + 64) * sizeof(Code)};
};

TEST_P(Huge, ManyElements) {
    if (kOnEmulator) GTEST_SKIP() << "too large for the emulator";
    constexpr index_t kRows = 65537;
    constexpr index_t kColumns = 32768;
    constexpr long_index_t kRowsPerRead = 7 * 32;

    const Values row_modulo_7 = [](auto row, auto /*column*/) { return row; };
    const DeviceMatrix a(type(), {{kRows, 8}, 'R', 8}, row_modulo_7, {7, 1});
    const DeviceMatrix b(type(), {{8, kColumns}, 'C', 8}, all(1), {1, 1});
    const DeviceMem memory(sizeof(Code) * kRows * kColumns);
    Code* const e = static_cast<Code*>(memory.GetDeviceBuffer());

    std::vector<Code> expected;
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
            const std::vector<Code> found =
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
    Trial trial(plain(), problem);
    Arguments arguments = trial.arguments();
    arguments.a = a.line(0);
    arguments.stride_a = kFarStride;

    for (const Instance& instance : selected_instances(plain())) {
        const auto argument = plain().make_argument(instance, arguments);
        if (!should_run(instance, *argument)) continue;
        trial.e().reset();
        instance.invoker->Run(argument.get());
        EXPECT_EQ(trial.fault(), "") << instance.name;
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
        const Family& family = signatures()[name];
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
