// The epilogue for any types and strides. A warp's sums pass through shared memory, which turns the
// wgmma layout into the runs of consecutive columns that the portable kernels finish.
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

template <Tile tile, class Sum>
CK_DEVICE void finish_in_runs(const gpu::Recipe& recipe, const Target& target, SharedAddress buffer,
                              const Sum (&sums)[tile.sums_per_thread()]) {
    using Quad = gpu::Vector<Sum, 4>;
    constexpr int kValues = kRunChunkColumns / 2;
    constexpr int kLowerRow = 8 * kRunChunkPitch;

    // A lane has the same two rows before and after.
    const int row = lane_index() / 4;
    const int run = lane_index() % 4;
    const SharedAddress quads = buffer + row * kRunChunkPitch + run * 2 * sizeof(Quad);

    for_each_chunk_in_rows<tile>(buffer, sums, [&](Corner place, Sum(&values)[kValues]) {
        CK_UNROLL
        for (int i = 0; i < kValues / 4; ++i) {
            const Quad quad = shared_at<Quad>(quads + i / 2 * kLowerRow + i % 2 * sizeof(Quad));
            CK_UNROLL
            for (int j = 0; j < 4; ++j) values[4 * i + j] = quad[j];
        }

        const Target chunk = target.from<tile>(place);
        const auto e_row = [&](int own) -> unsigned {
            if (tile.slides()) return target.e_row<tile>(place.row / kWgmmaM, own);
            return !tile.is_movable() || own < chunk.rows_left() ? chunk.corner.row + own : ~0U;
        };
        const int along = run * gpu::kRunLength;
        const unsigned column = !tile.is_movable() || along < chunk.columns_left()
                                    ? chunk.corner.column + along
                                    : target.tensors.n;
        const gpu::RunPlaces<2> places{
            chunk.batch_index(), {e_row(row), e_row(row + 8)}, {column, column}};
        gpu::finish<gpu::FastMath>(recipe, target.tensors, places, values);
    });
}

}  // namespace ck::hopper
