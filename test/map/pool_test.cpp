// Pooling of every kind, type and geometry, on every instance.
#include "map/pool_check.hpp"

namespace ck::test {
namespace {

using core::Window;

class Pooling : public DeviceTest {
  protected:
    Span random_span(int longest) {
        return {pick(1, longest),   pick(1, 5), pick(1, 3),
                pick({1, 1, 2, 3}), pick(0, 3), pick(0, 3)};
    }
};

TEST_F(Pooling, Smoke) {
    for (const ElementType type : kPooledTypes) {
        for (const Kind kind : kEveryKind) {
            expect_right({type, kind, 2, 8, {{{}, {7, 3, 2, 1, 1}, {6, 3, 2, 1, 1}}}});
            expect_right({type, kind, 1, 72, {{{}, {4, 2, 2}, {5, 2, 2}}}});
        }
    }
}

TEST_F(Pooling, TakesAnyGeometryAndLayout) {
    for (int round = 0; round < (kOnEmulator ? 120 : 400) && !HasFailure(); ++round) {
        PoolCase pool{kPooledTypes[round % kPooledTypes.size()],
                      kEveryKind[pick(0, 2)],
                      pick(1, 2),
                      pick({1, 3, 8, 8, 16, 20, kOnEmulator ? 8 : 80}),
                      {pick(0, 1) == 0 ? Span{} : random_span(4), random_span(9), random_span(9)}};
        if (pick(0, 4) == 0) std::ranges::shuffle(pool.order, random_);
        pool.padding = pick({0, 0, 0, 1, 8});
        pool.misalignment = pick({0, 0, 0, 1});
        pool.has_specials = pick(0, 3) == 0;
        expect_right(pool);
    }
}

TEST_F(Pooling, TakesWindowsAsLargeAsTheImage) {
    for (const Kind kind : kEveryKind) {
        expect_right({F16, kind, 2, 24, {{{}, {7, 7}, {7, 7}}}});
        expect_right({F32, kind, 1, 8, {{{}, {37, 40, 1, 1, 2}, {21, 21}}}});
        expect_right({BF16, kind, 1, 3, {{{9, 9}, {5, 5}, {4, 4}}}});
        expect_right({.type = F32,
                      .kind = kind,
                      .batch = 3,
                      .channels = 8,
                      .spans = {{{}, {}, {300, 150, 100, 2, 50}}},
                      .has_specials = true});
    }
}

TEST_F(Pooling, TakesManyWindowsOrChannels) {
    for (const Kind kind : kEveryKind) {
        expect_right({F16, kind, 1, 1032, {{{}, {2, 2}, {3, 2}}}});
        // Enough for a thread to take several rows.
        expect_right(
            {F16, kind, 1, 8, {{{}, {kOnEmulator ? 101 : 701, 2}, {kOnEmulator ? 101 : 401, 2}}}});
    }
}

TEST_F(Pooling, TakesLongLinesOfAnyChannels) {
    for (const Kind kind : {Kind::Max, Kind::Average}) {
        for (const long_index_t channels : {1, 18, 19, 64, 203}) {
            PoolCase pool{pick({F16, BF16, F32}),
                          kind,
                          1,
                          channels,
                          {{{}, {6, 3, pick(1, 2), 1, 1}, {4400 / channels, 5, pick(1, 3), 1, 2}}}};
            pool.padding = pick({0, 1});
            expect_right(pool);
        }
        expect_right({F16, kind, 5, 7, {{{}, {9, 3, 1, 1, 1}, {21, 3, 1, 1, 1}}}, {0, 1, 2, 3, 4}});
    }
}

TEST_F(Pooling, TakesWindowsThatLieWhollyInThePadding) {
    for (const Kind kind : kEveryKind) {
        expect_right({F16, kind, 1, 8, {{{}, {2, 2, 1, 1, 3}, {1, 2, 1, 2, 1}}}});
        expect_right({I8, kind, 1, 8, {{{}, {0, 2, 1, 1, 1}, {3, 2}}}});
    }
}

TEST_F(Pooling, WritesNothingIfALengthIsZero) {
    const Window window = PoolCase{F32, Kind::Max, 0, 8, {{{}, {4, 2}, {4, 2}}}}.problem();
    for (const Subject<Window>& subject : subjects_of(core::window_instances(window.types))) {
        EXPECT_NO_THROW(subject.run(window, {}));
    }
}

TEST_F(Pooling, NamesWhatIsWrong) {
    using Axis = Window::Axis;
    const Window good = PoolCase{F32, Kind::IndexedMax, 2, 8, {{{}, {9, 3}, {9, 3}}}}.problem();
    const auto subjects = subjects_of(core::window_instances(good.types));
    EXPECT_TRUE(throws([&] { subjects.front().run(good, {}); }, {"the input", "null"}));

    const auto expect_named = [&](int axis, long_index_t Axis::* member, long_index_t value,
                                  const Words& words) {
        Window window = good;
        window.axes[axis].*member = value;
        expect_refused(subjects, window, words);
    };
    expect_named(Window::kHeight, &Axis::step, 0, {"window stride", "height", "is 0"});
    expect_named(Window::kWidth, &Axis::dilation, 0, {"dilation", "width", "is 0"});
    expect_named(Window::kWidth, &Axis::taps, 0, {"window length", "is 0"});
    expect_named(Window::kWidth, &Axis::left_pad, -1, {"left pad", "-1"});
    expect_named(Window::kWidth, &Axis::y_length, 8, {"is 8", "only 7"});
    expect_named(Window::kChannel, &Axis::y_length, 4, {"C is 4", "is 8"});
    expect_named(Window::kHeight, &Axis::y_stride, -56, {"the output", "-56"});
    expect_named(Window::kBatch, &Axis::x_stride, INT32_MAX, {"largest index"});
}

}  // namespace
}  // namespace ck::test
