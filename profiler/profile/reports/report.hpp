// Results beside the limits of the device that gave them, and the forms in which they are written.
#pragma once

#include <ostream>

#include "harness/peaks.hpp"
#include "profile/results.hpp"

namespace ck::profiler {

/// Instances that gave the same reason.
struct SharedReason {
    std::string reason;
    std::vector<std::string> names;
};

struct Report {
    Results results;
    std::string device;
    Peak arithmetic{};
    Peak memory{};

    /// Whether the peaks that the problem needs are known.
    bool has_limit() const {
        return memory.value > 0 && (results.flops == 0 || arithmetic.value > 0);
    }
    /// These three need `has_limit()`.
    double least_milliseconds() const;
    bool is_bound_by_memory() const;
    double share_of_limit(const Result& result) const {
        return least_milliseconds() / result.milliseconds;
    }

    /// Those that ran, from the fastest.
    std::vector<Result> finishers() const;
    /// Those that have a time, from the fastest.
    std::vector<Result> timed() const;
    /// The commonest first.
    std::vector<SharedReason> reasons(Outcome outcome) const;

    /// The device, the back end, and the problem's operations and bytes.
    std::string describe_work() const;
    /// As `7.30 us`.
    static std::string describe_time(double milliseconds, const char* microseconds = "us");
    /// As `31%`, or `-` without a limit.
    std::string describe_share(const Result& result) const;
    /// The notes of the results, after sentences on the limit.
    std::vector<std::string> notes(const char* microseconds = "us") const;
};

/// Finds the peaks of the current device, if anything was timed.
Report make_report(Results results);

void write_table(std::ostream& out, const Report& report);
void write_json(std::ostream& out, const Report& report);
void write_csv(std::ostream& out, const Report& report);
/// One page, which loads nothing.
void write_html(std::ostream& out, const Report& report);

}  // namespace ck::profiler
