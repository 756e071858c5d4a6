// The epilogue for any types and strides. A warp's sums pass through shared memory, which turns the
// wgmma layout into the runs that the portable kernels finish.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "hopper/epilogue/target.cuh"
#include "hopper/wgmma.cuh"

namespace ck::hopper {

/// Lays each chunk of a warp's sums out in `buffer`, row by row, and calls `visit(place, values)`.
/// `values` are a lane's share of the chunk, which `visit` may overwrite.
template <Tile tile, class Sum, class Visit>
CK_DEVICE void for_each_chunk_in_rows(SharedAddress buffer,
                                      const Sum (&sums)[tile.sums_per_thread()], Visit visit) {
    using Pair = gpu::Vector<Sum, 2>;
    constexpr int kValues = kRunChunkColumns / 2;
    constexpr int kChunksPerSlab = tile.n / kRunChunkColumns;
    const SharedAddress pairs =
        buffer + lane_index() / 4 * kRunChunkPitch + lane_index() % 4 * sizeof(Pair);
    for_each_part<kValues>(sums, [&](unsigned index, Sum(&values)[kValues]) {
        __syncwarp();  // Every lane has read the last chunk.
        CK_UNROLL
        for (int i = 0; i < kValues / 2; ++i) {
            shared_at<Pair>(pairs + i % 2 * 8 * kRunChunkPitch + i / 2 * 4 * sizeof(Pair)) = {
                values[2 * i], values[2 * i + 1]};
        }
        __syncwarp();
        visit(Corner{static_cast<int>(index / kChunksPerSlab * kWgmmaM),
                     static_cast<int>(index % kChunksPerSlab * kRunChunkColumns)},
              values);
    });
}

/// A lane takes a run of each of the two rows that it had. But if the runs go down, it takes a
/// column of the chunk.
template <Tile tile, class Sum>
CK_DEVICE void finish_in_runs(const EpilogueParams& params, const Target& target,
                              SharedAddress buffer, const Sum (&sums)[tile.sums_per_thread()]) {
    using Quad = gpu::Vector<Sum, 4>;
    constexpr int kValues = kRunChunkColumns / 2;
    constexpr int kLowerRow = 8 * kRunChunkPitch;

    const bool go_down = !tile.slides() && params.runs_go_down;
    const int row = go_down ? 0 : lane_index() / 4;
    const int along = go_down ? lane_index() : lane_index() % 4 * gpu::kRunLength;
    const SharedAddress own = buffer + row * kRunChunkPitch + along * sizeof(Sum);

    for_each_chunk_in_rows<tile>(buffer, sums, [&](Corner place, Sum(&values)[kValues]) {
        if (go_down) {
            CK_UNROLL
            for (int i = 0; i < kValues; ++i) values[i] = shared_at<Sum>(own + i * kRunChunkPitch);
        } else {
            CK_UNROLL
            for (int i = 0; i < kValues / 4; ++i) {
                const Quad quad = shared_at<Quad>(own + i / 2 * kLowerRow + i % 2 * sizeof(Quad));
                CK_UNROLL
                for (int j = 0; j < 4; ++j) values[4 * i + j] = quad[j];
            }
        }

        const Target chunk = target.from<tile>(place);
        const auto e_row = [&](int below) -> unsigned {
            if (tile.slides()) return target.e_row<tile>(place.row / kWgmmaM, below);
            return !tile.is_movable() || below < chunk.rows_left() ? chunk.corner.row + below : ~0U;
        };
        const unsigned column = !tile.is_movable() || along < chunk.columns_left()
                                    ? chunk.corner.column + along
                                    : target.tensors.n;
        const gpu::RunPlaces<2> places{
            chunk.batch_index(), {e_row(row), e_row(row + 8)}, {column, column}, go_down};
        gpu::finish<gpu::FastMath>(params.recipe, target.tensors, places, values);
    });
}

}  // namespace ck::hopper
