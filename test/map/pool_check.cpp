#include "map/pool_check.hpp"

namespace ck::test {
namespace {

using core::Window;

Numbers list_of(const Window& window, long_index_t Window::Axis::* member) {
    Numbers list;
    for (const Window::Axis& axis : window.axes) list.push_back(axis.*member);
    return list;
}

std::string describe(const PoolCase& pool, const Window& window) {
    using Axis = Window::Axis;
    std::string text = std::string(core::facts_of(pool.type).name) + ", kind " +
                       std::to_string(static_cast<int>(pool.kind));
    for (const auto member : {&Axis::x_length, &Axis::x_stride, &Axis::taps, &Axis::step,
                              &Axis::dilation, &Axis::left_pad, &Axis::right_pad}) {
        text += " " + testing::PrintToString(list_of(window, member));
    }
    return text;
}

/// Few values, so that windows hold ties, and small ones, so that sums are exact. Most are
/// negative, so that padding would win a maximum.
void fill(Elements& x, bool has_specials) {
    std::mt19937 random(x.count());
    for (long_index_t i = 0; i < x.count(); ++i) {
        const int draw = static_cast<int>(random() % 16);
        const double specials[] = {NAN, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
        x.set(i, has_specials && draw < 4 ? specials[draw] : draw - 13);
    }
}

struct Winner {
    double value;
    long_index_t offset;
};

/// `x_start` is where x's first element lies in `x`.
Winner pool_one(const Window& window, const Elements& x, long_index_t x_start,
                const Numbers& place) {
    const auto& [n, c, d, h, w] = window.axes;
    Winner winner{-HUGE_VAL, -1};
    double sum = 0;
    for (long_index_t tap = 0; tap < d.taps * h.taps * w.taps; ++tap) {
        const long_index_t taps[] = {0, 0, tap / w.taps / h.taps, tap / w.taps % h.taps,
                                     tap % w.taps};
        long_index_t offset = 0;
        bool is_inside = true;
        for (int i = 0; i < Window::kRank; ++i) {
            const Window::Axis& axis = window.axes[i];
            const long_index_t index =
                place[i] * axis.step + taps[i] * axis.dilation - axis.left_pad;
            is_inside &= index >= 0 && index < axis.x_length;
            offset += index * axis.x_stride;
        }
        if (!is_inside) continue;
        const double value = x[x_start + offset];
        sum += value;
        if (winner.offset < 0 || value > winner.value ||
            (std::isnan(value) && !std::isnan(winner.value)))
            winner = {value, offset};
    }
    // Kernels divide in f32.
    if (window.kind == Kind::Average)
        winner.value = static_cast<float>(sum / static_cast<double>(d.taps * h.taps * w.taps));
    return winner;
}

}  // namespace

Window PoolCase::problem() const {
    Window window{.types = {type}, .kind = kind, .axes = {{batch, batch}, {channels, channels}}};
    for (int i = Window::kDepth;
         const auto& [length, taps, step, dilation, left_pad, right_pad] : spans) {
        const long_index_t spare = left_pad + length + right_pad - ((taps - 1) * dilation + 1);
        window.axes[i++] = {
            length,   spare < 0 ? 0 : spare / step + 1, 0, 0, 0, taps, step, dilation, left_pad,
            right_pad};
    }
    const Numbers x_strides = strides_for(list_of(window, &Window::Axis::x_length), order, padding);
    const Numbers y_lengths = list_of(window, &Window::Axis::y_length);
    for (int i = 0; i < Window::kRank; ++i) {
        window.axes[i].x_stride = x_strides[i];
        window.axes[i].y_stride = strides_for(y_lengths, order, padding)[i];
        window.axes[i].index_stride = strides_for(y_lengths, order, 2 * padding)[i];
    }
    return window;
}

void expect_right(const PoolCase& pool) {
    expect_right(pool, subjects_of(core::window_instances({pool.type})));
}

void expect_right(const PoolCase& pool, const Subjects<Window>& subjects) {
    using Axis = Window::Axis;
    Window window = pool.problem();
    SCOPED_TRACE(describe(pool, window));
    const Numbers lengths = list_of(window, &Axis::y_length);
    const Placement x_place{list_of(window, &Axis::x_stride), pool.misalignment};
    const Placement y_place{list_of(window, &Axis::y_stride), pool.misalignment};
    const Placement index_place{list_of(window, &Axis::index_stride), pool.misalignment};

    Elements x(pool.type, x_place.room_for(list_of(window, &Axis::x_length)));
    fill(x, pool.has_specials);
    x.upload();
    const Elements y(pool.type, y_place.room_for(lengths));
    const Elements indices(I32, index_place.room_for(lengths));
    window.x = x.on_device(x_place.start());
    window.y = y.on_device(y_place.start());
    window.indices = indices.on_device(index_place.start());

    Elements expected_y(y.type(), y.count());
    Elements expected_indices(I32, indices.count());
    for_each_place(lengths, [&](const Numbers& place) {
        const auto [value, offset] = pool_one(window, x, x_place.start(), place);
        expected_y.set(y_place.offset(place), value);
        if (pool.kind == Kind::IndexedMax)
            expected_indices.set(index_place.offset(place), static_cast<double>(offset));
    });

    for_each_taker(subjects, window, [&](const Subject<Window>& subject) {
        y.upload();
        indices.upload();
        subject.run(window, {});
        EXPECT_TRUE(y.downloaded().equals(expected_y));
        EXPECT_TRUE(indices.downloaded().equals(expected_indices));
    });
}

}  // namespace ck::test
