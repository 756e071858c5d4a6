// Estimates how long a job takes on a tile, and picks the way to run it.
#pragma once

#include "hopper/plan/way.hpp"

namespace ck::hopper {

/// How many clusters of each size the device runs at once. A cluster must fit in one group of
/// multiprocessors, so large ones leave some idle.
using Residency = std::array<int, kMaxClusterSize + 1>;

struct Estimate {
    float microseconds;
    Way way;
};

/// Nothing if the device can run no cluster that the tile needs.
std::optional<Estimate> fastest_way(const Job& job, const Tile& tile, const Residency& residency);

}  // namespace ck::hopper
