// Pooling of every kind, type and geometry, on every instance.
#include "map/pool_trial.hpp"

namespace ck::test {
namespace {

using core::Window;

using Pooling = PoolTest;

PoolCase random_case(Dice& dice, bool is_small) {
    const auto span = [&](int longest) -> Span {
        return {dice.from(1, longest),     dice.from(1, 5), dice.from(1, 3),
                dice.one_of({1, 1, 2, 3}), dice.below(4),   dice.below(4)};
    };
    PoolCase pool{dice.one_of(kPooledTypes),
                  dice.one_of(kEveryKind),
                  dice.from(1, 2),
                  dice.one_of({1, 3, 8, 8, 16, 20, is_small ? 8 : 80}),
                  {dice.one_in(2) ? Span{} : span(4), span(9), span(9)}};
    if (dice.one_in(5)) pool.order = dice.order(Window::kRank);
    pool.padding = dice.one_of({0, 0, 0, 1, 8});
    pool.misalignment = dice.one_of({0, 0, 0, 1});
    pool.has_specials = dice.one_in(4);
    pool.tight = dice.one_in(2);
    if (dice.one_in(8)) pool.repeated = dice.below(Window::kRank);
    return pool;
}

TEST_F(Pooling, Smoke) {
    for (const ElementType type : kPooledTypes) {
        for (const Kind kind : kEveryKind) {
            expect_right({type, kind, 2, 8, {{{}, {7, 3, 2, 1, 1}, {6, 3, 2, 1, 1}}}});
            expect_right({type, kind, 1, 72, {{{}, {4, 2, 2}, {5, 2, 2}}}});
        }
    }
}

TEST_F(Pooling, Random) {
    for_random_cases(kOnEmulator ? 120 : 400, [&](Dice& dice, bool is_small) {
        const PoolCase pool = random_case(dice, kOnEmulator || is_small);
        expect_right_then_spoil(pool.family(), pool, dice);
    });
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

// On a GPU, enough of them share their lines of taps.
TEST_F(Pooling, TakesWindowsThatMoveDownByOneLine) {
    constexpr long_index_t kSize = kOnEmulator ? 67 : 201;
    for (const Kind kind : {Kind::Max, Kind::Average}) {
        for (const auto& [taps, pad] : {std::pair{3, 0}, {3, 1}, {3, 4}, {2, 0}, {2, 1}, {2, 3}}) {
            PoolCase pool{dice_.one_of(kPooledTypes),
                          kind,
                          2,
                          16,
                          {{{}, {kSize, taps, 1, 1, pad}, {kSize, dice_.from(1, 3), 1, 2, pad}}}};
            pool.has_specials = pad == 1;
            pool.tight = true;
            expect_right(pool);
        }
    }
}

TEST_F(Pooling, TakesLongLinesOfAnyChannels) {
    for (const Kind kind : {Kind::Max, Kind::Average}) {
        for (const long_index_t channels : {1, 18, 19, 64, 203}) {
            PoolCase pool{dice_.one_of({F16, BF16, F32}),
                          kind,
                          1,
                          channels,
                          {{{},
                            {6, 3, dice_.from(1, 2), 1, 1},
                            {4400 / channels, 5, dice_.from(1, 3), 1, 2}}}};
            pool.padding = dice_.one_of({0, 1});
            expect_right(pool);
        }
        expect_right({F16, kind, 5, 7, {{{}, {9, 3, 1, 1, 1}, {21, 3, 1, 1, 1}}}, {0, 1, 2, 3, 4}});
    }
}

TEST_F(Pooling, TakesChannelsThatEndInsideAVector) {
    for (const Kind kind : {Kind::Max, Kind::IndexedMax, Kind::Average}) {
        for (const long_index_t channels : {6, 24, 53}) {
            expect_right({F32, kind, 2, channels, {{{}, {5, 3, 2, 1, 1}, {23, 3, 2, 1, 1}}}});
            expect_right({F16, kind, 1, channels, {{{}, {4, 2, 1, 1, 0}, {17, 3, 1, 2, 3}}}});
            expect_right({F32, kind, 1, channels, {{{}, {3, 3, 1, 1, 1}, {2, 5, 1, 1, 2}}}});
        }
    }
}

TEST_F(Pooling, TakesWindowsThatLieWhollyInThePadding) {
    for (const Kind kind : kEveryKind) {
        expect_right({F16, kind, 1, 8, {{{}, {2, 2, 1, 1, 3}, {1, 2, 1, 2, 1}}}});
        expect_right({I8, kind, 1, 8, {{{}, {0, 2, 1, 1, 1}, {3, 2}}}});
    }
}

TEST_F(Pooling, WritesNothingIfALengthIsZero) {
    const PoolCase pool{F32, Kind::Max, 0, 8, {{{}, {4, 2}, {4, 2}}}};
    expect_right(pool);
    expect_right_after(pool.family(), pool, &PoolArguments::remove_tensors);
}

TEST_F(Pooling, NamesWhatIsWrong) {
    using Axis = Window::Axis;
    const PoolCase good{F32, Kind::IndexedMax, 2, 8, {{{}, {9, 3}, {9, 3}}}};
    expect_null_named(good.family(), good, [](Window& window) { window.x = nullptr; }, "the input");
    expect_null_named(
        good.family(), good, [](Window& window) { window.indices = nullptr; }, "the indices");

    const auto expect_named = [&](int axis, long_index_t Axis::* member, long_index_t value,
                                  const Words& words) {
        expect_refused(
            good.family(), good, [&](Window& window) { window.axes[axis].*member = value; }, words);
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

TEST(PoolListing, HasNamedKernelsBehindInstanceZero) {
    expect_a_proper_list(PoolCase{F16, Kind::Max, 1, 1, {}}.family().instances, 1);
}

}  // namespace
}  // namespace ck::test
