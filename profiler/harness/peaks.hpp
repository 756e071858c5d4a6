// The limits of a device: its maker's figures if they are known, and else a quick measurement.
#pragma once

#include <string>

#include "problem/problem.hpp"

namespace ck::profiler {

struct Peak {
    /// 0 if it is unknown.
    double value = 0;
    /// Where the figure comes from.
    std::string source{};
};

/// In TFLOP/s, for products of `type` on the current device, whose model is `device`.
Peak arithmetic_peak(const std::string& device, core::ElementType type);
/// In GB/s.
Peak memory_peak(const std::string& device);

/// The longer of `flops` at the arithmetic peak and `bytes` at the memory's.
double least_milliseconds(double flops, const Peak& arithmetic, double bytes, const Peak& memory);
/// The same for a problem on the current device. Not finite if a peak is unknown.
double least_milliseconds(const Problem& problem);

}  // namespace ck::profiler
