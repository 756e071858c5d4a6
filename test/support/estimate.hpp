// Arithmetic in f64 that also bounds how far the same arithmetic may stray in a kernel. A formula
// written with it yields its own tolerance, which is zero wherever every step is exact.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "ck/config.h"

namespace ck::test {

inline constexpr double kF32Rounding = 0x1p-24;
/// Twice that of one operation, as the estimate is itself rounded.
inline constexpr double kF64Rounding = 0x1p-52;

/// The absolute error of a kernel's tanh. That of its sigmoid, (1 + tanh) / 2, is half as much.
#ifdef CK_BACKEND_CUDA
inline constexpr double kTanhError = 0x1.1p-11;  // The tanh.approx instruction
#else
inline constexpr double kTanhError = 0x1p-20;
#endif

struct Estimate {
    Estimate(double exact = 0, double bound = 0, double relative = kF32Rounding)
        : value(exact),
          error(std::isfinite(exact) && std::isfinite(bound) ? bound : 0),
          rounding(relative) {}

    double value;
    double error;
    /// Of the arithmetic that it is in. An operation is in the finer one of its operands'.
    double rounding;
};

/// An epilogue: the result for a sum x and the operands D0, D1, ...
using Operands = std::array<Estimate, 5>;
using Formula = Estimate (*)(Estimate x, const Operands& d);

/// The result of one operation on numbers of about `magnitude`.
inline Estimate rounded(double value, double error, double magnitude,
                        double rounding = kF32Rounding) {
    const bool exact = error == 0 && static_cast<float>(value) == value;
    return {value, exact ? 0 : error + rounding * magnitude, rounding};
}

inline Estimate operator+(Estimate x, Estimate y) {
    return rounded(x.value + y.value, x.error + y.error, std::abs(x.value) + std::abs(y.value),
                   std::min(x.rounding, y.rounding));
}

inline Estimate operator*(Estimate x, Estimate y) {
    const double error = x.error * std::abs(y.value) + y.error * (std::abs(x.value) + x.error);
    return rounded(x.value * y.value, error, std::abs(x.value * y.value),
                   std::min(x.rounding, y.rounding));
}

inline Estimate clamp(Estimate x, double floor, double ceiling) {
    return {std::clamp(x.value, floor, ceiling), x.error, x.rounding};
}

inline Estimate relu(Estimate x) { return clamp(x, 0, INFINITY); }

inline Estimate tanh(Estimate x) { return {std::tanh(x.value), x.error + kTanhError}; }

inline Estimate hardswish(Estimate x) {
    return x * clamp(x + 3, 0, 6) * Estimate(1.0 / 6, kF32Rounding / 6);
}

/// x times a `gate` between 0 and 1, for the GELUs and swishes. None is steeper than 1.13.
inline Estimate gated(Estimate x, double gate) {
    return {x.value * gate, 1.13 * x.error + kTanhError / 2 * std::abs(x.value)};
}

inline Estimate swish(Estimate x, double beta) {
    return gated(x, 1 / (1 + std::exp(-beta * x.value)));
}

inline Estimate sigmoid_gelu(Estimate x) { return swish(x, 1.702); }

inline Estimate tanh_gelu(Estimate x) {
    const double cubic = x.value + 0.044715 * x.value * x.value * x.value;
    return gated(x, (1 + std::tanh(std::sqrt(2 / M_PI) * cubic)) / 2);
}

inline Estimate gelu(Estimate x) { return gated(x, (1 + std::erf(x.value / std::sqrt(2))) / 2); }

inline Estimate sigmoid(Estimate x) {
    return {1 / (1 + std::exp(-x.value)), x.error / 4 + 4 * kF32Rounding};
}

inline Estimate abs(Estimate x) { return {std::abs(x.value), x.error, x.rounding}; }

inline Estimate max(Estimate x, Estimate y) {
    return {std::isnan(y.value) ? y.value : std::max(x.value, y.value), x.error + y.error,
            x.rounding};
}

inline Estimate min(Estimate x, Estimate y) {
    return {std::isnan(y.value) ? y.value : std::min(x.value, y.value), x.error + y.error,
            x.rounding};
}

/// `value`, from a function of libm or a division.
inline Estimate approximately(double value) { return {value, 4 * kF32Rounding * std::abs(value)}; }

inline Estimate sqrt(Estimate x) {
    const double root = std::sqrt(x.value);
    const double moved = x.error < x.value ? x.error / root : std::sqrt(x.error);
    return {root, moved + approximately(root).error};
}

inline Estimate standardized(Estimate x, Estimate mean, double variance) {
    return (x + -1 * mean) * approximately(1 / std::sqrt(variance));
}

inline Estimate normalized(Estimate x, Estimate mean, double variance, Estimate gamma,
                           Estimate beta) {
    return standardized(x, mean, variance) * gamma + beta;
}

}  // namespace ck::test
