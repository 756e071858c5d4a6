// Tensors of gigabytes, whose offsets or counts do not fit in 32 bits.
#include "map/map_trial.hpp"
#include "map/pool_trial.hpp"
#include "support/elements.hpp"

namespace ck::test {
namespace {

using core::Map;
using core::Window;

/// Runs the problem on each instance that takes it, between `prepare()` and `check()`.
template <class Problem>
void for_each_taker(const std::vector<const core::Instance<Problem>*>& instances,
                    const Problem& problem, const std::function<void()>& prepare,
                    const std::function<void()>& check) {
    for (const core::Instance<Problem>* instance : instances) {
        if (instance != instances.front() && !instance->refusal(problem).empty()) continue;
        SCOPED_TRACE(instance->name());
        prepare();
        instance->run(problem, nullptr, {});
        check();
    }
}

class HugeTensors : public testing::Test {
  protected:
    void SetUp() override { skip_without_device(); }

    static constexpr long_index_t kFar = INT32_MAX - 15;
    static constexpr long_index_t kRow = 65536;
    static constexpr long_index_t kRows = 32769;

    /// Bytes that count up from 1, in rows of 8.
    static Elements small_rows() {
        Elements rows(I8, 24);
        for (int i = 0; i < 24; ++i) rows.set(i, i + 1);
        rows.upload();
        return rows;
    }

    static std::int8_t* at(const DeviceMem& memory, long_index_t offset) {
        return static_cast<std::int8_t*>(memory.GetDeviceBuffer()) + offset;
    }

    static int byte_at(const DeviceMem& memory, long_index_t offset) {
        std::int8_t byte = 0;
        HIP_CHECK_ERROR(hipMemcpy(&byte, at(memory, offset), 1, hipMemcpyDeviceToHost));
        return int{byte};
    }
};

TEST_F(HugeTensors, HaveFewElementsFarApart) {
    const Elements rows = small_rows();
    const DeviceMem far(2 * kFar + 8);
    const Map spread{{{I8, I8, I8}},
                     map_functor("Add").steps,
                     {at(far, 0), rows.on_device(), rows.on_device()},
                     2,
                     {{3, {kFar, 8, 0}}, {8, {1, 1, 1}}}};
    for_each_taker(
        core::map_instances(spread.types), spread,
        [&] { HIP_CHECK_ERROR(hipMemset(at(far, 2 * kFar), 0, 8)); },
        [&] { EXPECT_EQ(byte_at(far, 2 * kFar + 7), 24 + 8); });

    const Elements y(I8, 8);
    Window window = PoolCase{I8, Kind::Average, 1, 8, {{{}, {3, 2, 1, 2}, {}}}}.problem();
    window.x = at(far, 0);
    window.y = y.on_device();
    window.axes[Window::kHeight].x_stride = kFar;
    for_each_taker(
        core::window_instances(window.types), window, [&] { y.upload(); },
        [&] { EXPECT_EQ(y.downloaded()[7], (16 + 32) / 2); });
}

TEST_F(HugeTensors, HaveManyElements) {
    if (kOnEmulator) GTEST_SKIP() << "the emulator would take hours";
    const Elements rows = small_rows();
    const DeviceMem y(kRows * kRow);
    const auto clear = [&] { y.SetZero(); };
    const auto expect_filled = [&](int first) {
        for (long_index_t offset = kRows * kRow - 1; offset >= 0; offset -= 9'999'991) {
            ASSERT_EQ(byte_at(y, offset), first + offset % 8) << offset;
        }
    };

    const Map map{{{I8, I8, I8}},
                  map_functor("Add").steps,
                  {at(y, 0), rows.on_device(), rows.on_device(8)},
                  3,
                  {{kRows, {kRow, 0, 0}}, {kRow / 8, {8, 0, 0}}, {8, {1, 1, 0}}}};
    for_each_taker(core::map_instances(map.types), map, clear, [&] { expect_filled(10); });

    Window window = PoolCase{I8, Kind::Max, kRows, 8, {{{}, {64}, {kRow / 8 / 64}}}}.problem();
    window.x = rows.on_device();
    window.y = at(y, 0);
    for (const int axis : {Window::kBatch, Window::kHeight, Window::kWidth})
        window.axes[axis].x_stride = 0;
    for_each_taker(core::window_instances(window.types), window, clear, [&] { expect_filled(1); });
}

}  // namespace
}  // namespace ck::test
