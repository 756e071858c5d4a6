#include "map/pool_trial.hpp"

#include "support/products.hpp"

namespace ck::test {
namespace {

using core::Window;
using Member = long_index_t Window::Axis::*;

Numbers list_of(const Window& window, Member member) {
    Numbers list;
    for (const Window::Axis& axis : window.axes) list.push_back(axis.*member);
    return list;
}

/// Few values, so that windows hold ties, and small ones, so that sums are exact. Most are
/// negative, so that padding would win a maximum.
DeviceTensor::Fill input_values(const PoolCase& pool) {
    return [&](Place place) -> double {
        const auto draw = static_cast<int>(8 * (noise(pool.channels, place) + 1));
        const double specials[] = {NAN, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
        return pool.has_specials && draw < 4 ? specials[draw] : draw - 13;
    };
}

DeviceTensor tensor_of(const PoolCase& pool, ElementType type, Member length, Member stride,
                       const DeviceTensor::Fill& fill = {}) {
    const Window window = pool.problem();
    const Numbers lengths = list_of(window, length);
    const Placement placement{list_of(window, stride), pool.misalignment};
    return {number_type(type), placement.shape(lengths, pool.tight && fill), fill,
            one_row_of(lengths)};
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
        window.axes[i].x_stride = i == repeated ? 0 : x_strides[i];
        window.axes[i].y_stride = strides_for(y_lengths, order, padding)[i];
        window.axes[i].index_stride = strides_for(y_lengths, order, 2 * padding)[i];
    }
    return window;
}

ProblemFamily<Window> PoolCase::family() const {
    return core_family<Window>("pooling",
                               [element = type] { return core::window_instances({element}); });
}

void PoolArguments::expose(Spoiler& spoiler) {
    for (int dimension = 0; Axis & axis : axes) {
        spoiler.add(axis.x_length, axis.y_length, axis.x_stride, axis.y_stride, axis.index_stride);
        if (dimension++ < kDepth) continue;
        spoiler.add(axis.taps, axis.step, axis.dilation, axis.left_pad, axis.right_pad);
    }
}

PoolTrial::PoolTrial(const ProblemFamily<Window>& /*family*/, const PoolCase& pool)
    : window_{pool.problem()},
      x_(tensor_of(pool, pool.type, &Window::Axis::x_length, &Window::Axis::x_stride,
                   input_values(pool))),
      y_(tensor_of(pool, pool.type, &Window::Axis::y_length, &Window::Axis::y_stride)),
      indices_(tensor_of(pool, I32, &Window::Axis::y_length, &Window::Axis::index_stride)) {
    window_.x = x_.data();
    window_.y = y_.data();
    window_.indices = indices_.data();

    const auto exactly = [this](const DeviceTensor& output, auto member) {
        return [this, member, &output] {
            return Pattern<Bounds>(output.extent(), [&](Place place) {
                const auto value = static_cast<double>(pool_one(place.column).*member);
                return rounded_bounds(value, output.type());
            });
        };
    };
    add_input(x_);
    add_output(y_, "y", exactly(y_, &Winner::value));
    if (pool.kind == Kind::IndexedMax) {
        add_output(indices_, "index", exactly(indices_, &Winner::offset));
    } else {
        add_input(indices_);
    }
}

PoolTrial::Winner PoolTrial::pool_one(long_index_t output) const {
    long_index_t place[Window::kRank];
    for (int i = Window::kRank - 1; i >= 0; --i) {
        place[i] = output % window_.axes[i].y_length;
        output /= window_.axes[i].y_length;
    }
    const auto& [n, c, d, h, w] = window_.axes;
    Winner winner{-HUGE_VAL, -1};
    double sum = 0;
    for (long_index_t tap = 0; tap < d.taps * h.taps * w.taps; ++tap) {
        const long_index_t taps[] = {0, 0, tap / w.taps / h.taps, tap / w.taps % h.taps,
                                     tap % w.taps};
        long_index_t element = 0;
        long_index_t offset = 0;
        bool is_inside = true;
        for (int i = 0; i < Window::kRank; ++i) {
            const Window::Axis& axis = window_.axes[i];
            const long_index_t index =
                place[i] * axis.step + taps[i] * axis.dilation - axis.left_pad;
            is_inside &= index >= 0 && index < axis.x_length;
            element = element * axis.x_length + index;
            offset += index * axis.x_stride;
        }
        if (!is_inside) continue;
        const double value = x_.initial({0, 0, element});
        sum += value;
        if (winner.offset < 0 || value > winner.value ||
            (std::isnan(value) && !std::isnan(winner.value)))
            winner = {value, offset};
    }
    // Kernels divide in f32.
    if (window_.kind == Kind::Average)
        winner.value = static_cast<float>(sum / static_cast<double>(d.taps * h.taps * w.taps));
    return winner;
}

std::string PoolTrial::description() const {
    std::string text =
        std::string(x_.type().name) + ", kind " + std::to_string(static_cast<int>(window_.kind));
    for (const Member member : {&Window::Axis::x_length, &Window::Axis::x_stride,
                                &Window::Axis::taps, &Window::Axis::step, &Window::Axis::dilation,
                                &Window::Axis::left_pad, &Window::Axis::right_pad}) {
        text += " " + testing::PrintToString(list_of(window_, member));
    }
    return text;
}

}  // namespace ck::test
