// Estimates how long a job takes on a tile, and picks the tile's cluster.
#pragma once

#include "hopper/job.hpp"

namespace ck::hopper {

inline constexpr std::array kClusters{
    Cluster{}, Cluster{.m = 2}, Cluster{.n = 2}, Cluster{.k = 2}, Cluster{.k = 4}, Cluster{.k = 8},
};

/// How many of each of `kClusters` the device runs at once. A cluster must fit in one group of
/// multiprocessors, so large ones leave some idle.
using Residency = std::array<int, kClusters.size()>;

struct Estimate {
    float microseconds;
    int cluster;  ///< An index into `kClusters`.
};

Estimate fastest_cluster(const Job& job, const Tile& tile, const Residency& residency);

}  // namespace ck::hopper
