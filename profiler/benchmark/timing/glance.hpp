// A first, short look at each instance, which spares the clear losers a graph and the rounds.
#pragma once

#include "benchmark/timing/candidate.hpp"

namespace ck::profiler {

struct Glance {
    Instance instance;
    double microseconds;
};

/// Checks and briefly times each of `instances` that supports the problem. Gives the right ones
/// from the fastest, and adds the others to `faults`.
std::vector<Glance> glance_at(const std::vector<Instance>& instances, const Arena& arena,
                              std::vector<std::string>& faults);

}  // namespace ck::profiler
