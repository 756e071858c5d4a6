// The producers of a forward or backward-data convolution. A's rows come through TMA's im2col mode,
// and B is the weights of one tap at each step.
#pragma once

#include "hopper/convolution/walk.cuh"
#include "hopper/pipeline/feeder.cuh"

namespace ck::hopper {

template <Tile tile>
class SlidingProducer {
  public:
    CK_DEVICE SlidingProducer(const SlidingParams& params, const Schedule<tile>& schedule,
                              int factor)
        : params_(params), schedule_(schedule), factor_(factor) {}

    CK_DEVICE void run(const SharedMemory<tile>& shared) const {
        Feeder<tile> feeder(params_, schedule_, shared, factor_);
        if (factor_ == 0) {
            with_rank(params_.walk, [&](auto rank) { load_pixels<rank.value>(feeder); });
        } else {
            load_weights(feeder);
        }
        feeder.drain();
    }

    /// As `Producer::prefetch`, but only the weights: on an H100, the pixels gain nothing more.
    CK_DEVICE void prefetch() const {
        constexpr int kPrefetchedSteps = 16;
        const Unit unit = schedule_.first();
        const int steps = min(schedule_.steps(unit), kPrefetchedSteps);
        int until_turn = schedule_.cell(unit).row;
        if (factor_ == 0 || until_turn >= steps) return;
        for_each_weight_step<false>(unit, steps, [&](Box first) {
            if (until_turn-- > 0) return;
            until_turn += params_.product.grid.rows;
            if (!elect_one()) return;
            for_each_box(params_.factors[1], first, [&](Box box, int /*offset*/) {
                tma_prefetch(params_.product.maps[1], box);
            });
        });
    }

  private:
    /// The start of a line of steps, which differ only in the innermost tap.
    struct Line {
        int channel;
        int middle;
        int outer;
    };

    /// Calls `visit(line, first tap, count)` for each line of the unit's first `steps`, or part of
    /// one. If it `kWaits` for the previous kernel, it does so as late as it can.
    template <bool kWaits, class Visit>
    CK_DEVICE void for_each_line(Unit unit, int steps, Visit visit) const {
        const WalkPhase& phase = params_.phases[unit.phase];
        const int channels = params_.channel_steps.value() * tile.step_k();
        Line line{.channel = phase.first_channel, .middle = 0, .outer = 0};
        int tap = 0;
        if (tile.may_split_k() && schedule_.first_step > 0) {
            int lines = schedule_.first_step / phase.taps[0];
            tap = schedule_.first_step - lines * phase.taps[0];
            line.channel = params_.channel_steps.take_digit(lines) * tile.step_k();
            line.outer = lines / phase.taps[1];
            line.middle = lines - line.outer * phase.taps[1];
        }
        if (kWaits) wait_for_previous_kernel();
        CK_NO_UNROLL
        for (; steps > 0; tap = 0) {
            const int count = min(phase.taps[0] - tap, steps);
            visit(line, tap, count);
            steps -= count;
            line.channel += tile.step_k();
            if (line.channel < channels) continue;
            line.channel = 0;
            if (++line.middle < phase.taps[1]) continue;
            line.middle = 0;
            ++line.outer;
        }
    }

    template <int kRank>
    CK_DEVICE void load_pixels(Feeder<tile>& feeder) const {
        const Walk& walk = params_.walk;
        const Factor& factor = params_.factors[0];
        const int slice_row = Feeder<tile>::slice_of(schedule_, 0) * factor.slice_rows;
        RingPosition slot;
        for (Unit unit = schedule_.first(); schedule_.has(unit); unit = schedule_.after(unit)) {
            const int(&origin)[kWalkAxes] = params_.phases[unit.phase].offsets;
            const Pixel first =
                pixel_at<kRank>(walk, 0, schedule_.corner(unit).row + slice_row, unit.matrix);
            for_each_line<true>(unit, schedule_.steps(unit), [&](Line line, int tap, int count) {
                PixelOffsets offsets{origin[0] + tap * walk.tap_offsets[0],
                                     origin[1] + line.middle * walk.tap_offsets[1],
                                     origin[2] + line.outer * walk.tap_offsets[2]};
                CK_NO_UNROLL
                for (; count > 0; count -= walk.shared_taps, offsets[0] += walk.tap_offsets[0]) {
                    feeder.fill_at(slot.index * factor.step_bytes, factor.step_bytes,
                                   [&](Destination to) {
                                       tma_load_pixels<kRank>(to, params_.product.maps[0],
                                                              line.channel, first, offsets);
                                   });
                    slot.advance(params_.a_slots);
                    // Keeping step with the stages is how this warp learns that a slot is free.
                    CK_NO_UNROLL
                    for (int idle = 1; idle < walk.shared_taps; ++idle) {
                        feeder.fill(0, [](Destination) {});
                    }
                }
            });
        }
    }

    CK_DEVICE void load_weights(Feeder<tile>& feeder) const {
        const auto load = [&](Box first) {
            feeder.fill(params_.factors[1].step_bytes, [&](Destination to) {
                for_each_box(params_.factors[1], first, [&](Box box, int offset) {
                    tma_load(to.after(offset), params_.product.maps[1], box);
                });
            });
        };
        for (Unit unit = schedule_.first(); schedule_.has(unit); unit = schedule_.after(unit)) {
            for_each_weight_step<true>(unit, schedule_.steps(unit), load);
        }
    }

    /// Calls `visit(first box)` for each of the unit's first `steps`.
    template <bool kWaits, class Visit>
    CK_DEVICE void for_each_weight_step(Unit unit, int steps, Visit visit) const {
        const Factor& factor = params_.factors[1];
        const int(&tap_steps)[kWalkAxes] = params_.tap_steps;
        const int slice_row = Feeder<tile>::slice_of(schedule_, 1) * factor.slice_rows;
        const int column = schedule_.corner(unit).column;
        for_each_line<kWaits>(unit, steps, [&](Line line, int tap, int count) {
            Box box{.column = factor.k_major ? line.channel : column,
                    .row = (factor.k_major ? column : line.channel) + slice_row,
                    .inner = params_.phases[unit.phase].first_tap + tap * tap_steps[0] +
                             line.middle * tap_steps[1] + line.outer * tap_steps[2],
                    .outer = unit.matrix};
            CK_NO_UNROLL
            for (; count > 0; --count, box.inner += tap_steps[0]) visit(box);
        });
    }

    const SlidingParams& params_;
    const Schedule<tile>& schedule_;
    int factor_;
};

}  // namespace ck::hopper
