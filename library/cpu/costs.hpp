// Cost models count the cycles of one core, fitted on Zen 5. This turns them into threads and time.
#pragma once

#include <algorithm>

#include "ck/ck.hpp"
#include "runtime/runtime.hpp"

namespace ck::cpu {

inline constexpr double kCyclesPerMicrosecond = 3500;
/// The least work for which it pays to wake a thread.
inline constexpr double kCyclesPerThread = 20000;
/// What one core moves to and from memory in a cycle.
inline constexpr double kPassBytesPerCycle = 6;

/// Products of sizes may not fit an integer.
constexpr double real(long_index_t size) { return static_cast<double>(size); }

inline int threads_for(double cycles, const runtime::Device& device) {
    return static_cast<int>(std::clamp<double>(cycles / kCyclesPerThread, 1, device.compute_units));
}

/// For work that also moves `bytes`, on which it may rather wait.
inline int threads_for(double cycles, double bytes, const runtime::Device& device) {
    return threads_for(std::max(cycles, bytes / kPassBytesPerCycle), device);
}

/// Grows with `cycles` on any device, so the number of threads never decides which kernel runs.
inline double microseconds_for(double cycles, const runtime::Device& device) {
    const double alone = std::min(cycles, kCyclesPerThread);
    return (alone + (cycles - alone) / device.compute_units) / kCyclesPerMicrosecond;
}

}  // namespace ck::cpu
