// What calls cost the host.
#pragma once

#include <optional>
#include <ostream>

#include "benchmark/host/callers.hpp"

namespace ck::profiler {

/// In microseconds, for the same problem again and again, and for another size in each call.
struct CallTimes {
    double same;
    double changing;
};

struct HostCost {
    std::string name;
    /// Of an untimed Run, up to its return.
    CallTimes run{};
    /// Of making an argument and checking it.
    std::optional<CallTimes> check{};
    /// In a new process, from the factory's list to the result.
    std::optional<double> first_milliseconds{};
};

struct HostReport {
    std::string device;
    /// From the start of a small client to its `main`.
    double load_milliseconds;
    double context_milliseconds;
    std::vector<HostCost> costs;

    void print(std::ostream& out) const;
    void write_json(std::ostream& file) const;
};

/// `first_runs` is the path of ckFirstRuns.
HostReport measure_host(const std::string& first_runs, const Playground& playground,
                        const std::vector<Caller>& peers);

}  // namespace ck::profiler
