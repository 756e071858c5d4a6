// A producer: a warp that keeps its factor, A or B, flowing into the ring by TMA. A lone warp runs
// an instruction in about six cycles, so one producer for both would starve the small tiles.
#pragma once

#include "hopper/pipeline/feeder.cuh"

namespace ck::hopper {

template <Tile tile>
class Producer {
  public:
    /// `factor` is 0 for A and 1 for B.
    CK_DEVICE Producer(const Params& params, const Schedule<tile>& schedule, int factor)
        : params_(params),
          schedule_(schedule),
          factor_(params.factors[factor]),
          is_a_(factor == 0),
          slice_(Feeder<tile>::slice_of(schedule, factor)) {}

    CK_DEVICE void run(const SharedMemory<tile>& shared) const {
        Feeder<tile> feeder(params_, schedule_, shared, is_a_ ? 0 : 1);
        const auto load = [&](const CUtensorMap& map, Box box, int steps) {
            CK_NO_UNROLL
            for (; steps > 0; --steps, advance(box)) {
                feeder.fill(factor_.step_bytes, [&](Destination to) {
                    for_own_boxes(
                        box, [&](Box each, int offset) { tma_load(to.after(offset), map, each); });
                });
            }
        };

        int acquired = -1;
        for (Unit unit = schedule_.first(); schedule_.has(unit); unit = schedule_.after(unit)) {
            if (tile.duty == Duty::Grouped && unit.matrix != acquired) {
                acquire_tensor_map(map_of(unit));
                acquired = unit.matrix;
            }
            const Box first = first_box(unit);
            wait_for_previous_kernel();
            if constexpr (tile.duty == Duty::Complex) {
                // The real part is -Ai Bi + Ar Br, and the imaginary part Ai Br + Ar Bi.
                CK_NO_UNROLL
                for (int term = 0; term < 2; ++term) {
                    const bool imaginary = term == (is_a_ ? 0 : unit.matrix);
                    load(imaginary ? params_.second_maps[is_a_ ? 0 : 1] : map_of(unit), first,
                         schedule_.steps(unit) / 2);
                }
            } else {
                load(map_of(unit), first, schedule_.steps(unit));
            }
        }
        feeder.drain();
    }

    /// Fetches the first steps into L2 while the previous kernel may still run. L2 is coherent, so
    /// that is safe even if that kernel writes them. The units that read the same boxes take turns.
    CK_DEVICE void prefetch() const {
        const Unit unit = schedule_.first();
        const Corner cell = schedule_.cell(unit);
        const int readers = is_a_ ? params_.product.grid.columns : params_.product.grid.rows;
        const int steps = min(schedule_.steps(unit), kPrefetchedSteps);
        int turn = is_a_ ? cell.column : cell.row;
        if (turn >= steps) return;
        Box box = first_box(unit);
        CK_NO_UNROLL
        for (int step = 0; step < steps; ++step, advance(box)) {
            if (step != turn) continue;
            turn += readers;
            if (!elect_one()) continue;
            for_own_boxes(box, [&](Box each, int /*offset*/) { tma_prefetch(map_of(unit), each); });
        }
    }

  private:
    /// On an H100, twice as many are no faster.
    static constexpr int kPrefetchedSteps = tile.n > 32 ? 8 : 16;

    CK_DEVICE const CUtensorMap& map_of(Unit unit) const {
        if (tile.is_movable() && is_a_ && unit.matrix >= params_.skew.full_classes) {
            return params_.second_maps[0];
        }
        return schedule_.product(unit).maps[is_a_ ? 0 : 1];
    }

    CK_DEVICE Box first_box(Unit unit) const {
        const Corner corner = schedule_.corner(unit);
        int start = is_a_ ? corner.row : corner.column;
        const int k = schedule_.first_step * tile.step_k();
        BatchPlace place = schedule_.batch_place(unit);
        if constexpr (tile.folds()) {
            place.outer = fold().quotient(start);
            start -= place.outer * fold().value();
        }
        return {.column = factor_.k_major ? k : start,
                .row = (factor_.k_major ? start : k) + slice_ * factor_.slice_rows,
                .inner = factor_.has_inner ? place.inner : 0,
                .outer = factor_.has_outer ? place.outer : 0};
    }

    CK_DEVICE const Divisor& fold() const {
        return is_a_ ? params_.folds.rows : params_.folds.columns;
    }

    /// Moves to the next box along an inner index, and after the last to the next value of `outer`.
    static CK_DEVICE void move_in_fold(Box& box, bool along_columns, int length, int& outer) {
        const bool wraps = (along_columns ? box.column : box.row) + Folds::kBox >= length;
        const int distance = Folds::kBox - (wraps ? length : 0);
        box.column += along_columns ? distance : 0;
        box.row += along_columns ? 0 : distance;
        outer += wraps ? 1 : 0;
    }

    /// A folded factor has the outer index of K as the inner one of its batch.
    CK_DEVICE void advance(Box& box) const {
        if (tile.folds()) return move_in_fold(box, factor_.k_major, params_.folds.depth, box.inner);
        box.column += factor_.k_major ? tile.step_k() : 0;
        box.row += factor_.k_major ? 0 : tile.step_k();
    }

    template <class Visit>
    CK_DEVICE void for_own_boxes(Box first, Visit visit) const {
        if constexpr (tile.folds()) {
            for_each_box(factor_, first, visit, [&](Box& box) {
                move_in_fold(box, !factor_.k_major, fold().value(), box.outer);
            });
        } else {
            for_each_box(factor_, first, visit);
        }
    }

    const Params& params_;
    const Schedule<tile>& schedule_;
    const Factor factor_;
    bool is_a_;
    int slice_;
};

}  // namespace ck::hopper
