// Compares our results with a peer's, on the same inputs and at every element.
#pragma once

#include "benchmark/peers/peer.hpp"

namespace ck::profiler {

struct Agreement {
    int instances = 0;  ///< How many were compared.
    long_index_t elements = 0;
    double largest_difference = 0;
    std::vector<std::string> faults;  ///< One for each instance that disagrees or fails.
};

/// For each instance that supports `problem` and has `instance_filter` in its name. Throws if there
/// is none, or if the peer has no right way to run it.
Agreement compare(const Workload& workload, const Problem& problem, Peer& peer,
                  const std::string& instance_filter);

/// `--compare`: a table for each peer. Returns the number of faults.
std::size_t compare_all(const std::vector<Workload>& workloads, const Peers& peers,
                        const std::string& instance_filter);

}  // namespace ck::profiler
