// Runs, checks and times every instance on one problem, printing what CK's profiler prints.
#pragma once

#include <ostream>

#include "common/problem.hpp"

namespace ck::profiler {

struct ProfileOptions {
    bool verify = true;
    Fill fill = Fill::Reals;
    bool print = false;
    /// Whether and how to time.
    StreamConfig timing{.time_kernel_ = true};
    /// How many elements of each output to check. With 0, as many as take a fraction of a second.
    long_index_t samples = 0;
    /// Only instances whose name holds this are run.
    std::string instance_filter{};
};

/// A wrong instance never wins. Throws, after the summary, if any instance was wrong or failed, or
/// if none supports the problem.
void profile(const Problem& problem, const ProfileOptions& options, std::ostream& out);

}  // namespace ck::profiler
