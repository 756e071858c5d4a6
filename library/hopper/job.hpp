// A matmul, or a group of them, as the Hopper kernels see it before a tile is chosen.
#pragma once

#include <span>

#include "hopper/params.hpp"
#include "hopper/tensor_map.hpp"

namespace ck::hopper {

using Matmuls = std::span<const core::Matmul>;

/// How the Ds and E are to be moved.
struct Routing {
    EpilogueParams params;  ///< All but the recipe.
    /// Where the kernel looks for each D.
    std::array<int, core::kMaxOperands> places;
};

Routing route_epilogue(Matmuls matmuls, Duty duty);

struct Job {
    /// No size may be 0 or above `kMaxSize`. The job refers to the matmuls.
    Job(Matmuls all, Duty duty);

    /// Tile corners beyond the matrix must still fit in an int.
    static constexpr long_index_t kMaxSize = 1 << 30;

    /// The rows of A in a stage. Those beyond a short matrix take no room, which leaves more for
    /// stages of B. wgmma then reads whatever follows, and those sums are dropped.
    int a_rows(const Tile& tile, Cluster cluster) const {
        const int granule = k_major[0] ? 8 * cluster.n : kStepElements;
        return std::min(tile.m, (m + granule - 1) & -granule);
    }

    /// A and B, each turned so that TMA would read along its rows.
    std::array<View, 2> factors_of(const core::Matmul& matmul) const;

    Matmuls matmuls;
    /// The largest of any matmul.
    int m = 0;
    int n = 0;
    std::array<bool, 2> k_major{true, true};
    /// For copies of the factors that TMA cannot address.
    double repacked_bytes = 0;
    Routing epilogue;
};

/// One way to run a job.
struct Layout {
    const Job& job;
    const Tile& tile;
    Cluster cluster;

    /// The kernel's argument, but for its products and their number of units.
    Params make_params() const;
    /// By now TMA must be able to address the matmul's `factors`.
    Product make_product(const core::Matmul& matmul, std::span<const View, 2> factors,
                         const Params& params, const runtime::Device& device) const;
};

}  // namespace ck::hopper
