// Which tiles, and which part of K, a block computes.
#pragma once

#include "hopper/params.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {

/// The first element of a tile or chunk. It may lie outside the matrix.
struct Corner {
    int row;
    int column;
};

template <Tile tile>
class Schedule {
  public:
    /// The launch is `grid.clusters` clusters along x, so y and z are a block's rank along n and k.
    CK_DEVICE explicit Schedule(const Params& params)
        : rank_m(uniform(static_cast<int>(blockIdx.x) & (params.cluster.m - 1))),
          rank_n(uniform(static_cast<int>(blockIdx.y))),
          rank_k(uniform(static_cast<int>(blockIdx.z))),
          first_unit(uniform(static_cast<int>(__clusterIdx().x))),
          first_step(rank_k * params.part_steps),
          steps(min(params.part_steps, params.k_steps - first_step)),
          params_(params) {}

    CK_DEVICE bool has(int unit) const { return unit < params_.grid.units; }
    CK_DEVICE int after(int unit) const { return unit + params_.grid.clusters; }

    CK_DEVICE Corner corner(int unit) const {
        const Grid& grid = params_.grid;
        const int band = grid.band_units.quotient(unit);
        const int within = unit - band * grid.band_units.value();
        const Divisor height = band < grid.full_bands ? grid.band_rows : grid.last_band_rows;
        const int along = height.quotient(within);
        const int row = band * grid.band_rows.value() + within - along * height.value();
        // Every other band runs backwards, and so starts on the part of B that is still in L2.
        const int column = (band & 1) == 0 ? along : grid.columns - 1 - along;
        return {.row = (row * params_.cluster.m + rank_m) * tile.m,
                .column = (column * params_.cluster.n + rank_n) * tile.n};
    }

    /// The cluster rank of the block at these coordinates.
    CK_DEVICE int rank_of(int m, int n, int k) const {
        return m + params_.cluster.m * (n + params_.cluster.n * k);
    }

    int rank_m;
    int rank_n;
    int rank_k;
    int first_unit;
    int first_step;
    int steps;

  private:
    const Params& params_;
};

}  // namespace ck::hopper
