// A matmul as the Hopper kernels see it, before a tile is chosen.
#pragma once

#include "hopper/params.hpp"
#include "hopper/tensor_map.hpp"

namespace ck::hopper {

struct Job {
    /// No size of `problem` may be 0 or above `kMaxSize`.
    explicit Job(const core::Matmul& problem);

    /// Tile corners beyond the matrix must still fit in an int.
    static constexpr long_index_t kMaxSize = 1 << 30;

    /// The rows of A in a stage. Those beyond a short matrix take no room, which leaves more for
    /// stages of B. wgmma then reads whatever follows, and those sums are dropped.
    int a_rows(const Tile& tile, Cluster cluster) const {
        const int granule = k_major[0] ? 8 * cluster.n : kStepK;
        return std::min(tile.m, (m + granule - 1) & -granule);
    }

    int m;
    int n;
    int k_steps;
    /// A and B, each turned so that TMA would read along its rows.
    std::array<View, 2> factors;
    std::array<bool, 2> k_major;
    /// For copies of the factors that TMA cannot address.
    std::size_t repacked_bytes = 0;
    EpilogueParams epilogue;
};

/// The kernel's argument. By now TMA must be able to address the job's factors.
Params make_params(const Job& job, const Tile& tile, Cluster cluster, int resident_clusters);

}  // namespace ck::hopper
