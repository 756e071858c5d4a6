// A weight gradient that is summed in parts has no epilogue here. A warp leaves its sums in the
// workspace, in the order of E, for a second kernel to add and finish.
#pragma once

#include "hopper/epilogue/runs.cuh"

namespace ck::hopper {

/// Stores the chunk in `buffer`, whose rows go `pitch` apart from `first` on. Each lane takes
/// `kLength` sums at a time, and each instruction whole rows.
template <int kLength>
CK_DEVICE void store_chunk_of_part(SharedAddress buffer, float* first, unsigned pitch,
                                   Corner left) {
    using Sums = gpu::Vector<float, kLength>;
    constexpr int kRowLanes = kRunChunkColumns / kLength;
    constexpr int kPassRows = 32 / kRowLanes;
    const int column = lane_index() % kRowLanes * kLength;
    Sums passes[kChunkRows / kPassRows];
    const auto for_each_pass = [&](auto visit) {
        CK_UNROLL
        for (int row = 0; row < kChunkRows; row += kPassRows) {
            visit(passes[row / kPassRows], row + lane_index() / kRowLanes);
        }
    };
    for_each_pass([&](Sums& sums, int row) {
        sums = shared_at<Sums>(buffer + row * kRunChunkPitch + column * sizeof(float));
    });
    for_each_pass([&](const Sums& sums, int row) {
        if (row < left.row && column < left.column) {
            gpu::store_global(add_product(first + column, pitch, row), sums);
        }
    });
}

/// The sums pass through `buffer`, so that they leave in whole lines of the cache.
template <Tile tile>
CK_DEVICE void store_gradient_part(const CorrelatingParams& params, const Target& target,
                                   SharedAddress buffer,
                                   const float (&sums)[tile.sums_per_thread()]) {
    const gpu::PartialSums& partials = params.partials;
    const int layer = target.batch.inner * params.parts + target.batch.outer;
    const unsigned pitch = partials.pitch * sizeof(float);
    for_each_chunk_in_rows<tile>(buffer, sums, [&](Corner place, auto& /*values*/) {
        const Target chunk = target.from<tile>(place);
        const int channels = target.tensors.n;
        float* const first = partials.at<float>(layer, chunk.corner.row,
                                                chunk.batch.outer * channels + chunk.corner.column);
        const Corner left{chunk.rows_left(), chunk.columns_left()};
        channels % 4 == 0 ? store_chunk_of_part<4>(buffer, first, pitch, left)
                          : store_chunk_of_part<1>(buffer, first, pitch, left);
    });
}

}  // namespace ck::hopper
