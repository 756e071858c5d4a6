// A problem that differs a little from a friendly one should not take much longer.
#pragma once

#include <ostream>

#include "benchmark/workload_list.hpp"

namespace ck::profiler {

struct Neighbour {
    /// How it differs, such as `m + 1`.
    std::string change;
    Workload workload;
    /// The most times as long as the friendly problem that it should take.
    double limit;
};

/// Each size one above, one below and ten times as large; padded strides; misaligned pointers; and
/// each other layout.
std::vector<Neighbour> neighbours_of(const Workload& friendly);

struct Slope {
    Neighbour neighbour;
    std::string kernel{};
    double microseconds = 0;
    /// From the same rounds.
    double friendly_microseconds = 0;
    /// Why it has no times, if it has none.
    std::string fault{};

    double ratio() const { return fault.empty() ? microseconds / friendly_microseconds : 0; }
    bool is_cliff() const { return ratio() > neighbour.limit; }
};

struct Survey {
    Workload friendly;
    std::string kernel;
    std::vector<Slope> slopes;
};

/// Checks and times instance 0 on each neighbour, in turns with `friendly`. Throws if that fails.
Survey survey(const Workload& friendly);

/// Grows by a line for each friendly problem, and ends in a list of the cliffs.
class CliffReport {
  public:
    CliffReport(std::ostream& out, const std::string& device);

    void add(Survey survey);
    void print_cliffs() const;
    void write_json(std::ostream& file) const;

  private:
    std::ostream* out_;
    std::string device_;
    std::vector<Survey> surveys_;
};

/// `--cliffs`: surveys and reports each row. Returns the number of faults.
std::size_t survey_all(const std::vector<Workload>& workloads, const std::string& json);

}  // namespace ck::profiler
