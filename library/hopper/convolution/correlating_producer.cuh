// The producers of a weight gradient. A step is some rows of the walk, which both factors follow by
// TMA's im2col mode: y in boxes of channels, and x in boxes of channels at one tap each.
#pragma once

#include "hopper/convolution/walk.cuh"
#include "hopper/pipeline/feeder.cuh"

namespace ck::hopper {

template <Tile tile>
class CorrelatingProducer {
  public:
    CK_DEVICE CorrelatingProducer(const CorrelatingParams& params, const Schedule<tile>& schedule,
                                  int factor)
        : params_(params), schedule_(schedule), factor_(factor) {}

    CK_DEVICE void run(const SharedMemory<tile>& shared) const {
        Feeder<tile> feeder(params_, schedule_, shared, factor_);
        with_rank(params_.walk, [&](auto rank) {
            factor_ == 0 ? load<rank.value, 0>(feeder) : load<rank.value, 1>(feeder);
        });
    }

  private:
    struct Source {
        int channel;
        PixelOffsets offsets;
    };

    template <int kFactor>
    CK_DEVICE Source source_of(Corner corner, int box) const {
        if constexpr (kFactor == 0) return {corner.row + box * kStepElements, {}};
        const int(&tap_offsets)[kWalkAxes] = params_.walk.tap_offsets;
        // A box beyond the last repeats it, as an offset has few bits.
        const TapBox own = tap_box(
            params_.boxes, min(corner.column / kStepElements + box, params_.boxes.count - 1));
        return {own.channel,
                {own.taps[0] * tap_offsets[0], own.taps[1] * tap_offsets[1],
                 own.taps[2] * tap_offsets[2]}};
    }

    template <int kRank, int kFactor>
    CK_DEVICE void load(Feeder<tile>& feeder) const {
        constexpr int kBoxes = (kFactor == 0 ? tile.m : tile.n) / kStepElements;
        const Factor& factor = params_.factors[kFactor];
        for (Unit unit = schedule_.first(); schedule_.has(unit); unit = schedule_.after(unit)) {
            const Corner corner = schedule_.corner(unit);
            const BatchPlace place = schedule_.batch_place(unit);
            Source sources[kBoxes];
            CK_UNROLL
            for (int box = 0; box < kBoxes; ++box) sources[box] = source_of<kFactor>(corner, box);
            int row = place.outer * params_.part_steps * kStepElements;
            wait_for_previous_kernel();
            CK_NO_UNROLL
            for (int steps = schedule_.steps(unit); steps > 0; --steps, row += kStepElements) {
                const Pixel first = pixel_at<kRank>(params_.walk, kFactor, row, place.inner);
                feeder.fill(factor.step_bytes, [&](Destination to) {
                    CK_UNROLL
                    for (int box = 0; box < kBoxes; ++box) {
                        if (box > 0 && box * factor.box_bytes >= factor.step_bytes) break;
                        tma_load_pixels<kRank>(to.after(box * factor.box_bytes),
                                               params_.product.maps[kFactor], sources[box].channel,
                                               first, sources[box].offsets);
                    }
                });
            }
        }
    }

    const CorrelatingParams& params_;
    const Schedule<tile>& schedule_;
    int factor_;
};

}  // namespace ck::hopper
