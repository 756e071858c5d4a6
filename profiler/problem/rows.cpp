#include "problem/rows.hpp"

#include <utility>

namespace ck::profiler {

using core::Reduction;

Folded fold(std::span<const double> row, Reduction::Operator op, Reduction::Term term) {
    using enum Reduction::Operator;
    Folded folded{op == Multiply ? 1 : op == Min ? HUGE_VAL : op == Max ? -HUGE_VAL : 0};
    for (std::size_t position = 0; position < row.size(); ++position) {
        double x = row[position];
        if (term != Reduction::Term::Value)
            x = term == Reduction::Term::Square ? x * x : std::abs(x);
        if (op == Add || op == Multiply) {
            folded.value = op == Add ? folded.value + x : folded.value * x;
        } else if (op == Min ? x < folded.value : x > folded.value) {
            folded = {x, static_cast<double>(position)};
        }
    }
    return folded;
}

Folded reduced(std::span<const double> row, const Reduction::Formula& formula) {
    Folded folded = fold(row, formula.op, formula.term);
    folded.value /= formula.divisor;
    if (formula.takes_root) folded.value = std::sqrt(folded.value);
    return folded;
}

double logarithm_of_sum_of_exponentials(std::span<const double> row) {
    const double largest = fold(row, Reduction::Operator::Max).value;
    double sum = 0;
    for (const double x : row) sum += std::exp(x - largest);
    return largest + std::log(sum);
}

Statistics::Statistics(std::span<const double> row, double epsilon) {
    const auto length = static_cast<double>(row.size());
    for (const double x : row) mean += x / length;
    double variance = 0;
    for (const double x : row) variance += (x - mean) * (x - mean) / length;
    deviation = std::sqrt(variance + epsilon);
}

Folded pooled(const Pattern& x, std::span<const core::Window::Axis> axes, const Extents& output,
              bool averages) {
    Extents offsets{0};
    double taps = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const core::Window::Axis& axis = axes[i];
        taps *= static_cast<double>(axis.taps);
        for (const long_index_t start : std::exchange(offsets, {})) {
            for (long_index_t tap = 0; tap < axis.taps; ++tap) {
                const long_index_t place =
                    (output[i] * axis.step) + (tap * axis.dilation) - axis.left_pad;
                if (place >= 0 && place < axis.x_length)
                    offsets.push_back(start + (place * axis.x_stride));
            }
        }
    }
    const std::vector<double> values = x.at(offsets);
    if (averages) return {fold(values, Reduction::Operator::Add).value / taps};
    const auto [value, position] = fold(values, Reduction::Operator::Max);
    return {value, offsets.empty()
                       ? -1
                       : static_cast<double>(offsets[static_cast<std::size_t>(position)])};
}

}  // namespace ck::profiler
