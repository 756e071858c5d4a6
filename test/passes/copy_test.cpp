// Copies, against a plain loop over their elements.
#include <deque>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/map/map.hpp"
#include "passes/fixture.hpp"

namespace ck::test {
namespace {

using core::Copy;
using Axes = std::vector<Copy::Axis>;

long_index_t span_of(const Axes& axes, long_index_t Copy::Axis::* stride) {
    long_index_t last = 0;
    for (const Copy::Axis& axis : axes) last += (axis.length - 1) * axis.*stride;
    return last + 1;
}

Copy copy_along(const Axes& axes) {
    Copy copy{};
    copy.rank = static_cast<int>(axes.size());
    std::ranges::copy(axes, copy.axes);
    return copy;
}

struct Case {
    Axes axes;
    ElementType from_type;
    ElementType to_type;
    ElementType through = Other;
    /// How far into its memory each tensor starts. Guards lie before and after the destination.
    int from_offset = 0;
    int to_offset = 16;
    bool negated = false;
    /// If not 0, the first axis is padded to this length in the destination.
    int padded_length = 0;
};

class Copies : public PassTest {
  protected:
    using Fill = std::function<void(Elements&)>;

    /// Runs all the cases in one call.
    void check(const std::vector<Case>& cases, const Fill& fill) {
        std::deque<Elements> sources;
        std::deque<Elements> results;
        std::vector<Copy> copies;
        for (const Case& one : cases) {
            Elements& from = sources.emplace_back(
                one.from_type, one.from_offset + span_of(one.axes, &Copy::Axis::from_stride));
            const Elements& to = results.emplace_back(
                one.to_type,
                one.to_offset + span_of(one.axes, &Copy::Axis::to_stride) + one.padded_length + 16);
            fill(from);
            from.upload();
            to.upload();
            Copy& copy = copies.emplace_back(copy_along(one.axes));
            copy.from = from.on_device(one.from_offset);
            copy.to = to.on_device(one.to_offset);
            copy.from_type = one.from_type;
            copy.through = one.through;
            copy.to_type = one.to_type;
            copy.negated = one.negated;
            copy.has_padding = one.padded_length > 0;
        }
        core::launch_copies(copies, launch());

        for (std::size_t i = 0; i < cases.size(); ++i) {
            const Case& one = cases[i];
            Elements expected(one.to_type, results[i].size());
            copy_plainly(one, 0, sources[i], one.from_offset, expected, one.to_offset);
            results[i].download();
            if (one.padded_length > 0) {
                clear_padding(one, expected);
                clear_padding(one, results[i]);
            }
            ASSERT_TRUE(results[i].equals(expected))
                << "in case " << i << ", from " << facts_of(one.from_type).name << " through "
                << facts_of(one.through).name << " to " << facts_of(one.to_type).name;
        }
    }

    void check(const std::vector<Case>& cases) {
        check(cases, [&](Elements& from) {
            for (long_index_t i = 0; i < from.size(); ++i) from.set(i, dice_.from(-400, 400) / 4.0);
        });
    }

    /// Every code of a narrow type. Else ties of each narrower type, their neighbours, and
    /// extremes.
    void fill_with_hard_values(Elements& from) {
        constexpr double kInfinity = std::numeric_limits<double>::infinity();
        constexpr double kExtremes[] = {0,      kInfinity, NAN,   1e300, 1e-300,
                                        0x1p31, 127.5,     128.5, 65520};
        const double nudge = from.type() == F32 ? 0x1p-23 : 0x1p-30;
        for (long_index_t i = 0; i < from.size(); ++i) {
            if (facts_of(from.type()).bytes <= 2 || i % 4 == 3) {
                from.set_bits(i, facts_of(from.type()).bytes <= 2 ? i : dice_.bits());
                continue;
            }
            const int bits = std::array{3, 4, 8, 11, 24}[dice_.from(0, 4)];
            const double tie =
                std::ldexp(2.0 * dice_.from(0, (1 << bits) - 1) + 1, dice_.from(-26, 30) - bits);
            const double magnitude = i < 4 * std::ssize(kExtremes)
                                         ? kExtremes[i / 4]
                                         : tie * (1 + dice_.from(-1, 1) * nudge);
            from.set(i, i % 2 == 0 ? magnitude : -magnitude);
        }
    }

    /// Packs the axes in a random order, perhaps with gaps.
    void lay_out(Axes& axes, long_index_t Copy::Axis::* stride, int granule) {
        axes = dice_.shuffled(axes);
        long_index_t next = dice_.one_in(8) ? 3 : 1;
        for (Copy::Axis& axis : axes) {
            axis.*stride = next;
            next *= axis.length + (dice_.one_in(4) ? granule : 0);
        }
    }

    Case random_case() {
        const int granule = std::array{1, 2, 8}[dice_.from(0, 2)];
        Axes axes(dice_.from(0, 4));
        for (int most = 72; Copy::Axis & axis : axes) {
            axis.length = long_index_t{granule} * dice_.from(1, std::max(most / granule, 1));
            most /= 3;
        }
        lay_out(axes, &Copy::Axis::from_stride, granule);
        lay_out(axes, &Copy::Axis::to_stride, granule);
        if (!axes.empty() && dice_.one_in(8)) axes[0].from_stride = 0;
        const ElementType from_type = dice_.one_of(kEveryType);
        return {.axes = axes,
                .from_type = from_type,
                .to_type = dice_.one_in(2) ? from_type : dice_.one_of(kEveryType),
                .from_offset = granule * dice_.from(0, 2),
                .to_offset = granule * dice_.from(1, 3)};
    }

  private:
    /// Of a matrix. It may hold anything.
    static void clear_padding(const Case& one, Elements& to) {
        for (long_index_t row = 0; row < one.axes[1].length; ++row) {
            for (long_index_t column = one.axes[0].length; column < one.padded_length; ++column)
                to.set(one.to_offset + row * one.padded_length + column, 0);
        }
    }

    static void copy_plainly(const Case& one, std::size_t axis, const Elements& from,
                             long_index_t from_index, Elements& to, long_index_t to_index) {
        if (axis == one.axes.size()) {
            const double value = rounded(from[from_index], one.through);
            return to.set(to_index, one.negated ? -value : value);
        }
        const auto [length, from_stride, to_stride] = one.axes[axis];
        for (long_index_t i = 0; i < length; ++i) {
            copy_plainly(one, axis + 1, from, from_index + i * from_stride, to,
                         to_index + i * to_stride);
        }
    }
};

TEST_F(Copies, RoundEveryTypeToEveryOther) {
    for (const ElementType from : kEveryType) {
        const int length = std::array{256, 1 << 16, 8192}[std::min(facts_of(from).bytes, 3) - 1];
        std::vector<Case> cases;
        cases.reserve(kEveryType.size());
        for (const ElementType to : kEveryType) cases.push_back({{{length, 1, 1}}, from, to});
        check(cases, [&](Elements& source) { fill_with_hard_values(source); });
    }
}

TEST_F(Copies, RoundThroughAThirdType) {
    for (const ElementType through : kEveryType) {
        if (through == I32) continue;
        std::vector<Case> cases;
        for (const ElementType from : {BF8Ocp, F32, F64, I32}) {
            for (const ElementType to : {from, F16})
                cases.push_back({{{999, 1, 1}}, from, to, through});
        }
        check(cases, [&](Elements& source) { fill_with_hard_values(source); });
    }
}

TEST_F(Copies, Negate) {
    for (const ElementType type : {F16, BF16, F32, F64, F8Ocp, F8Fnuz}) {
        check({{.axes = {{999, 1, 1}}, .from_type = type, .to_type = type, .negated = true}},
              [&](Elements& source) { fill_with_hard_values(source); });
    }
}

TEST_F(Copies, TakeAnyStridesAndOffsets) {
    for (int round = 0; round < 6; ++round) {
        std::vector<Case> cases(40);
        std::ranges::generate(cases, [&] { return random_case(); });
        check(cases);
    }
}

TEST_F(Copies, ShiftRowsByEveryDistance) {
    for (const auto& [from, to] :
         {std::pair(I8, I8), {F16, F16}, {F32, F32}, {I8, BF16}, {BF16, F16}, {F32, F16}}) {
        std::vector<Case> cases;
        cases.reserve(17);
        // Odd pitches give each row another alignment.
        for (int offset = 0; offset <= 16; ++offset)
            cases.push_back({{{37, 1, 1}, {17, 39, 45}}, from, to, Other, offset, 16 + offset / 3});
        check(cases);
    }
}

TEST_F(Copies, WriteNothingBeyondThePadding) {
    for (const auto& [from, to] : {std::pair(I8, I8), {F16, F16}, {F32, F32}, {F8Ocp, F16}}) {
        const int vector = 16 / facts_of(to).bytes;
        std::vector<Case> cases;
        for (const int length : {1, 3, vector + 1, 2 * vector + 1, 3 * vector}) {
            const int pitch = round_up(length, vector);
            for (const int rows : {1, 5}) {
                for (const auto& [across, down] : {std::pair(1, length + 2), {rows, 1}}) {
                    cases.push_back({.axes = {{length, across, 1}, {rows, down, pitch}},
                                     .from_type = from,
                                     .to_type = to,
                                     .padded_length = pitch});
                }
            }
        }
        check(cases);
    }
}

TEST_F(Copies, TransposeElementsOfEverySize) {
    for (const ElementType type : {I8, F16, F32, F64}) {
        check({{{{136, 1, 200}, {200, 136, 1}}, type, type},
               {{{131, 1, 80}, {77, 144, 1}, {2, 12000, 12000}}, type, type},
               {{{67, 1, 65}, {65, 67, 1}}, type, BF16, Other, 1, 3}});
    }
}

TEST_F(Copies, TakeOneLongAxis) {
    check({{{{20003, 1, 1}}, F16, F16}, {{{4097, 2, 3}}, I8, F32}, {{{2049, 0, 1}}, F32, F32}});
}

TEST_F(Copies, TakeManyAxes) {
    Axes reversal;
    for (int bit = 0; bit < 12; ++bit) reversal.push_back({2, 1 << bit, 1 << (11 - bit)});
    reversal.resize(Copy::kMaxRank, {1, 5, 7});
    check(std::vector<Case>(4, {reversal, F16, F32}));
}

using HugeCopies = PassTest;

TEST_F(HugeCopies, ReachBeyond32Bits) {
    constexpr long_index_t kFar = (long_index_t{1} << 31) + 5;
    const DeviceMem far(2 * kFar + 3);
    Elements from(I8, 9);
    Elements back(I8, 9);
    for (int i = 0; i < 9; ++i) from.set(i, i);
    from.upload();

    const auto run = [&](const void* source, void* destination, const Axes& axes) {
        Copy copy = copy_along(axes);
        copy.from = source;
        copy.to = destination;
        copy.from_type = copy.to_type = I8;
        core::launch_copies({&copy, 1}, launch());
    };
    run(from.on_device(), far.GetDeviceBuffer(), {{3, 1, 1}, {3, 3, kFar}});
    run(static_cast<std::byte*>(far.GetDeviceBuffer()) + 2 * kFar, back.on_device(), {{3, 1, 1}});
    back.download();
    EXPECT_EQ(back[2], 8);
    run(far.GetDeviceBuffer(), back.on_device(), {{3, 1, 3}, {3, kFar, 1}});
    back.download();
    for (int i = 0; i < 9; ++i) EXPECT_EQ(back[i], i % 3 * 3 + i / 3);
}

TEST(MapOrder, MergesAxesAndPutsTheClosestFirst) {
    core::Map map{.rank = 5,
                  .axes = {{5, {42, 1}}, {1, {9, 9}}, {7, {6, 30}}, {2, {1, 5}}, {3, {2, 10}}}};
    put_in_order(map);
    ASSERT_EQ(map.rank, 2);
    EXPECT_EQ(map.axes[0].length, 42);
    EXPECT_EQ(map.axes[1].length, 5);
    EXPECT_TRUE(has_transposed_input(map));
}

}  // namespace
}  // namespace ck::test
