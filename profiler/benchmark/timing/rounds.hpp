// A GPU slows down under sustained load, so only candidates that take turns can be compared.
#pragma once

#include "benchmark/timing/candidate.hpp"

namespace ck::profiler {

double median(std::vector<double> values);

/// Who runs when in round number `round`. Over `2 * count` rounds, each candidate takes each place
/// twice and comes right after each other candidate twice (a Williams design).
std::vector<int> turn_order(int count, int round);

/// The median microseconds of a call for each candidate, over `rounds` alternating rounds.
std::vector<double> median_times(const std::vector<Candidate*>& candidates, int rounds,
                                 const Pace& pace = kThorough);

}  // namespace ck::profiler
