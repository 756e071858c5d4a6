// One row of the benchmark: screen the instances and each peer's ways, then race the winners.
#pragma once

#include "benchmark/peers/peer.hpp"

namespace ck::profiler {

struct MeasureOptions {
    /// Only instances whose name holds this may be the best. Instance 0 always runs.
    std::string instance_filter{};
    /// Screen every instance in alternating rounds, even those that are plainly slow.
    bool time_every_instance = false;
    /// The least number of final rounds. With 0, the pace decides.
    int rounds = 0;
};

struct Timing {
    std::string name;
    std::optional<double> microseconds;  ///< None if there was nothing right to time.
    bool failed = false;                 ///< There is no time because of a fault.
};

struct Measurement {
    Timing first;                     ///< Instance 0, under the name of the kernel that it chose.
    Timing best;                      ///< The winner among the other instances.
    std::vector<Timing> peers;        ///< In the order of the peers.
    std::vector<Timing> screened;     ///< The instances that reached the screening rounds.
    std::vector<std::string> faults;  ///< Wrong results and errors, each of which fails the run.
};

/// With no peers the pace is brisk, unless every instance is to be timed.
Measurement measure(const Workload& workload, const Problem& problem, const Peers& peers,
                    const MeasureOptions& options);

}  // namespace ck::profiler
