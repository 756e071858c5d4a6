// The choices that are left once a job has a tile. A plan keeps them as one number.
#pragma once

#include <bit>

#include "hopper/plan/job.hpp"

namespace ck::hopper {

/// Only movable tiles take the last two.
inline constexpr std::array kClusters{
    Cluster{},       Cluster{.m = 2}, Cluster{.n = 2},         Cluster{.k = 2},
    Cluster{.k = 4}, Cluster{.k = 8}, Cluster{.m = 2, .k = 2}, Cluster{.n = 2, .k = 2},
};

struct Way {
    std::uint8_t cluster = 0;  ///< In `kClusters`.
    Form form = Form::AsItLies;
    /// How much less than the tile its `TileSpacing` is.
    std::uint8_t spare_rows = 0;
    std::uint8_t spare_columns = 0;

    /// That of a tile which is not movable is less than the count of clusters.
    int number() const { return std::bit_cast<int>(*this); }
    static Way from(int number) { return std::bit_cast<Way>(number); }

    Layout layout(const Job& job, const Tile& tile) const {
        return {job, tile, kClusters.at(cluster), {tile.m - spare_rows, tile.n - spare_columns}};
    }
};

}  // namespace ck::hopper
