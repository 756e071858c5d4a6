// The benchmark's output: a Markdown table that grows row by row, and the same as JSON.
#pragma once

#include <ostream>

#include "benchmark/modes/measure.hpp"

namespace ck::profiler {

struct Row {
    Workload workload;
    Measurement measurement;
};

class BenchmarkReport {
  public:
    /// Prints the device, the peers and the head of the table.
    BenchmarkReport(std::ostream& out, const std::string& device, const Peers& peers);

    void add(const Row& row);
    /// Geometric means, the lowest speed-up and the share that is not far behind, by class and
    /// overall.
    void print_means() const;
    /// The rows in which instance 0 is behind a peer, from the worst. `floor` gives the least
    /// microseconds that the device could take.
    void print_losers(const std::function<double(const Workload&)>& floor) const;
    /// The time of instance 0 over that of the best instance, by class and overall.
    void print_choices() const;
    /// For each row, the times of its screening rounds.
    void print_instances() const;
    void write_json(std::ostream& file) const;

  private:
    std::ostream* out_;
    std::string device_;
    std::map<std::string, std::string> peer_descriptions_;
    std::vector<std::string> peer_names_;
    std::vector<Row> rows_;
};

/// Measures and reports each row. Returns the number of faults.
std::size_t measure_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const MeasureOptions& options, const std::string& json);

}  // namespace ck::profiler
