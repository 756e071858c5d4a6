// Runs, checks and times every instance on one problem, and reports on them.
#pragma once

#include <ostream>

#include "problem/problem.hpp"
#include "profile/reporter.hpp"

namespace ck::profiler {

enum class Format : std::uint8_t {
    Ck,     ///< The lines of CK's profiler, as each instance finishes.
    Table,  ///< A ranking, at the end.
};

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
    Format format = Format::Ck;
    /// As `Results::title`.
    std::string title{};
    ReportPaths paths{};
    /// A terminal on which to name the instance that is running.
    std::ostream* progress = nullptr;
};

/// A wrong instance never wins. Throws, after the summary, if any instance was wrong or failed, or
/// if none supports the problem.
void profile(const Problem& problem, const ProfileOptions& options, std::ostream& out);

}  // namespace ck::profiler
