// Which tiles, and which part of K, a block computes.
#pragma once

#include "hopper/convolution/params.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {

/// The first element of a tile or chunk. It may lie outside the matrix.
struct Corner {
    int row;
    int column;
};

/// One cluster's tiles, and the group or the place in the batch that they belong to. The real part
/// of a complex E is matrix 0.
struct Unit {
    int index;
    int matrix;
    /// Of a convolution's output. Its phases take turns, so that they find A in L2.
    int phase = 0;
};

struct BatchPlace {
    int outer;
    int inner;
};

/// Every member is called by a whole warp.
template <Tile tile>
class Schedule {
  public:
    /// The launch is `params.clusters` clusters along x, so y and z are a block's other ranks.
    CK_DEVICE explicit Schedule(const ParamsFor<tile>& params)
        : rank_m(uniform(static_cast<int>(blockIdx.x) & (params.cluster.m - 1))),
          rank_n(uniform(static_cast<int>(blockIdx.y))),
          rank_z(uniform(static_cast<int>(blockIdx.z))),
          first_step(tile.may_split_k() ? rank_z * params.part_steps : 0),
          first_index_(uniform(static_cast<int>(__clusterIdx().x))),
          steps_(min(params.part_steps, params.product.k_steps - first_step)),
          params_(params) {}

    CK_DEVICE Unit first() const {
        if constexpr (kGrouped) wait_for_previous_kernel();  // That writes the groups.
        return unit_at(first_index_, 0);
    }
    CK_DEVICE Unit after(Unit unit) const {
        return unit_at(unit.index + params_.clusters, unit.matrix);
    }
    CK_DEVICE bool has(Unit unit) const { return unit.index < params_.units; }
    CK_DEVICE bool is_first(Unit unit) const { return unit.index == first_index_; }
    CK_DEVICE bool is_last(Unit unit) const {
        return unit.index + params_.clusters >= params_.units;
    }

    CK_DEVICE const Product& product(Unit unit) const {
        return kGrouped ? params_.groups[unit.matrix] : params_.product;
    }
    CK_DEVICE int steps(Unit unit) const {
        if constexpr (tile.slides()) {
            if (params_.phase_count.value() > 1) return params_.phases[unit.phase].k_steps;
        }
        return kGrouped ? uniform(product(unit).k_steps) : steps_;
    }

    CK_DEVICE BatchPlace batch_place(Unit unit) const {
        if constexpr (tile.slides()) return {0, unit.matrix};
        if constexpr (kGrouped || tile.normalizes() || tile.folds()) return {0, 0};
        const int outer = params_.batch_inner.quotient(unit.matrix);
        return {outer, unit.matrix - outer * params_.batch_inner.value()};
    }

    /// Where a unit lies in its grid.
    CK_DEVICE Corner cell(Unit unit) const {
        const Grid& grid = product(unit).grid;
        if constexpr (tile.normalizes()) {  // Each band is one row of units, and none runs
                                            // backwards.
            int row = unit.index;
            const int column = grid.band_units.take_digit(row);
            return {row, column};
        }
        const int index =
            tiles_of(unit.index) - (kGrouped ? params_.group_starts[unit.matrix]
                                             : (unit.matrix >> class_bits()) * grid.units.value());
        const int band = grid.band_units.quotient(index);
        const int within = index - band * grid.band_units.value();
        const Divisor height = band < grid.full_bands ? grid.band_rows : grid.last_band_rows;
        const int along = height.quotient(within);
        const int row = band * grid.band_rows.value() + within - along * height.value();
        // Every other band runs backwards, and so starts on the part of B that is still in L2.
        return {row, (band & 1) == 0 ? along : grid.columns - 1 - along};
    }

    /// Of this block's tile in a unit.
    CK_DEVICE Corner corner(Unit unit) const {
        const auto [row, column] = cell(unit);
        const TileSpacing spacing =
            tile.is_movable() ? params_.spacing : TileSpacing{tile.m, tile.n};
        const int lead = tile.is_movable() ? params_.skew.lead_of(unit.matrix) : 0;
        const Corner corner{(row * params_.cluster.m + rank_m) * spacing.m,
                            (column * params_.cluster.n + rank_n) * spacing.n - lead};
        return kGrouped ? Corner{uniform(corner.row), uniform(corner.column)} : corner;
    }

    /// The cluster rank of the block at these coordinates.
    CK_DEVICE int rank_of(int m, int n, int z) const {
        return m + params_.cluster.m * (n + params_.cluster.n * z);
    }

    int rank_m;
    int rank_n;
    int rank_z;  ///< Which part of K.
    int first_step;

  private:
    static constexpr bool kGrouped = tile.duty == Duty::Grouped;

    CK_DEVICE int class_bits() const { return tile.is_movable() ? params_.skew.class_bits : 0; }

    /// Phases, and the classes of a skew, take turns at each place in the grid.
    CK_DEVICE int tiles_of(int index) const {
        if constexpr (tile.slides()) return params_.phase_count.quotient(index);
        return index >> class_bits();
    }

    /// No group before `group` holds the unit.
    CK_DEVICE Unit unit_at(int index, int group) const {
        if constexpr (tile.slides()) {
            // Phases differ in their work, so each wave turns them by one.
            const int tiles = tiles_of(index);
            int turned = index + params_.wave.quotient(tiles * params_.phase_count.value());
            return {index, params_.product.grid.units.quotient(tiles),
                    params_.phase_count.take_digit(turned)};
        } else if constexpr (!kGrouped) {
            if (tile.normalizes()) return {index, 0};
            const int tiles = tiles_of(index);  // A skewed job has no batch of its own.
            return {index,
                    params_.product.grid.units.quotient(tiles) + index - (tiles << class_bits())};
        }
        int passed = 0;
        do {
            const int start = params_.group_starts[group + 1 + lane_index()];
            passed = __popc(__ballot_sync(~0U, start <= index));
            group += passed;
        } while (passed == kGroupsAtOnce);
        return {index, group};
    }

    int first_index_;
    int steps_;
    const ParamsFor<tile>& params_;
};

}  // namespace ck::hopper
