// A weight gradient that is summed in parts has no epilogue here. A warp leaves its sums in the
// workspace, in the order of E, for a second kernel to add and finish.
#pragma once

#include "hopper/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

template <Tile tile>
CK_DEVICE void store_gradient_part(const CorrelatingParams& params, const Target& target,
                                   const float (&sums)[tile.sums_per_thread()]) {
    constexpr int kBoxSums = kStepElements / 2;
    const gpu::PartialSums& partials = params.partials;
    const int channels = target.tensors.n;
    const int column = lane_index() % 4 * 2;
    const int layer = target.batch.inner * params.parts + target.batch.outer;
    constexpr int kBoxes = tile.n / kStepElements;
    CK_UNROLL
    for (int index = 0; index < tile.slabs() * kBoxes; ++index) {
        const TapBox box =
            tap_box(params.boxes, target.corner.column / kStepElements + index % kBoxes);
        if (!box.exists) continue;
        const int row = target.corner.row + index / kBoxes * kWgmmaM + lane_index() / 4;
        const int first = box.tap * channels + box.channel + column;
        float* const rows[2]{partials.at<float>(layer, row, first),
                             partials.at<float>(layer, row + 8, first)};
        const int columns = channels - box.channel - column;
        const auto store_runs_of = [&](auto length) {
            CK_UNROLL
            for (int i = 0; i < kBoxSums; i += length.value) {
                const int half = i / 2 % 2;
                const int along = i / 4 * 8 + i % 2;
                store_floats_if<length.value>(row + 8 * half < partials.m && along < columns,
                                              rows[half] + along, &sums[index * kBoxSums + i]);
            }
        };
        // If C is odd, a pair could span two taps.
        channels % 2 == 0 ? store_runs_of(Number<2>{}) : store_runs_of(Number<1>{});
    }
}

}  // namespace ck::hopper
