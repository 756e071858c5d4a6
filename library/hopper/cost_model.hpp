// Estimates how long a job takes on a tile, and picks the tile's cluster.
#pragma once

#include "hopper/job.hpp"

namespace ck::hopper {

/// How many clusters of each size the device runs at once. A cluster must fit in one group of
/// multiprocessors, so large ones leave some idle.
using Residency = std::array<int, kMaxClusterSize + 1>;

struct Estimate {
    float microseconds;
    int cluster;  ///< For `cluster_for`.
};

/// Nothing if the device can run no cluster that the tile needs.
std::optional<Estimate> fastest_cluster(const Job& job, const Tile& tile,
                                        const Residency& residency);

Cluster cluster_for(int index);

}  // namespace ck::hopper
