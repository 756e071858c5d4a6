// Tensors of gigabytes, whose offsets or counts do not fit in 32 bits.
#include "map/map_check.hpp"
#include "map/pool_check.hpp"

namespace ck::test {
namespace {

using core::Map;
using core::Window;

class HugeTensors : public DeviceTest {
  protected:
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
    for_each_taker(subjects_of(core::map_instances(spread.types)), spread,
                   [&](const auto& subject) {
                       HIP_CHECK_ERROR(hipMemset(at(far, 2 * kFar), 0, 8));
                       subject.run(spread, {});
                       EXPECT_EQ(byte_at(far, 2 * kFar + 7), 24 + 8);
                   });

    const Elements y(I8, 8);
    Window window = PoolCase{I8, Kind::Average, 1, 8, {{{}, {3, 2, 1, 2}, {}}}}.problem();
    window.x = at(far, 0);
    window.y = y.on_device();
    window.axes[Window::kHeight].x_stride = kFar;
    for_each_taker(subjects_of(core::window_instances(window.types)), window,
                   [&](const auto& subject) {
                       y.upload();
                       subject.run(window, {});
                       EXPECT_EQ(y.downloaded()[7], (16 + 32) / 2);
                   });
}

TEST_F(HugeTensors, HaveManyElements) {
    if (kOnEmulator) GTEST_SKIP() << "the emulator would take hours";
    const Elements rows = small_rows();
    const DeviceMem y(kRows * kRow);
    const auto expect_filled = [&](const auto& subject, const auto& problem, int first) {
        y.SetZero();
        subject.run(problem, {});
        for (long_index_t offset = kRows * kRow - 1; offset >= 0; offset -= 9'999'991) {
            ASSERT_EQ(byte_at(y, offset), first + offset % 8) << offset;
        }
    };

    const Map map{{{I8, I8, I8}},
                  map_functor("Add").steps,
                  {at(y, 0), rows.on_device(), rows.on_device(8)},
                  3,
                  {{kRows, {kRow, 0, 0}}, {kRow / 8, {8, 0, 0}}, {8, {1, 1, 0}}}};
    for_each_taker(subjects_of(core::map_instances(map.types)), map,
                   [&](const auto& subject) { expect_filled(subject, map, 10); });

    Window window = PoolCase{I8, Kind::Max, kRows, 8, {{{}, {64}, {kRow / 8 / 64}}}}.problem();
    window.x = rows.on_device();
    window.y = at(y, 0);
    for (const int axis : {Window::kBatch, Window::kHeight, Window::kWidth})
        window.axes[axis].x_stride = 0;
    for_each_taker(subjects_of(core::window_instances(window.types)), window,
                   [&](const auto& subject) { expect_filled(subject, window, 1); });
}

}  // namespace
}  // namespace ck::test
