// What reductions, normalisations and pooling make of a row of values, in f64.
#pragma once

#include "ck/core/reduction.hpp"
#include "ck/core/window.hpp"
#include "problem/pattern.hpp"

namespace ck::profiler {

struct Folded {
    double value;
    /// Of the first minimum or maximum.
    double position = 0;
};

Folded fold(std::span<const double> row, core::Reduction::Operator op,
            core::Reduction::Term term = core::Reduction::Term::Value);

/// The result of a reduce, before it is blended with y.
Folded reduced(std::span<const double> row, const core::Reduction::Formula& formula);

/// The softmax of x is exp(x - this).
double logarithm_of_sum_of_exponentials(std::span<const double> row);

struct Statistics {
    Statistics(std::span<const double> row, double epsilon);

    double standardized(double x) const { return (x - mean) / deviation; }

    double mean = 0;
    double deviation = 0;
};

/// The maximum or the mean of the window at `output`, which has an entry for each of `axes`. The
/// position is an offset in x, or -1 if the window lies wholly in the padding.
Folded pooled(const Pattern& x, std::span<const core::Window::Axis> axes, const Extents& output,
              bool averages);

}  // namespace ck::profiler
