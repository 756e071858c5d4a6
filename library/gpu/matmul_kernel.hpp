// E = epilogue(A B, D0, D1, ...) for any sizes, strides and alignment. A block owns one tile of E.
// Where tiles are too few to fill the chip, several blocks each sum a part of k, and a second
// kernel adds their f32 results in a fixed order.
#pragma once

#include "gpu/epilogue.hpp"
#include "gpu/strided_loader.hpp"

namespace ck::gpu {

template <class T, Tile kTile>
struct TiledMatmul {
    static constexpr int kWaves = kTile.waves();
    static constexpr int kLdsBytes = 2 * kTile.stage_bytes();
    static constexpr int kResidentBlocks = kTile.resident_blocks;

    Operand a;
    Operand b;
    long_index_t k;
    long_index_t split_k;  ///< The depth of one split: whole steps.
    TileOrder order;
    PartialSums partials;
    Output output;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        constexpr int kThreads = kWaves * Chip::kLanes;
        const TileIndex tile = order.tile_of(block);
        const long_index_t row = tile.m * kTile.m;
        const long_index_t column = tile.n * kTile.n;
        const long_index_t first_k = at_most(tile.split * split_k, k);
        const long_index_t end_k = at_most(first_k + split_k, k);

        StridedLoader<Chip, kTile.m, kTile.k, kThreads> a_loader(a, row, first_k, end_k);
        StridedLoader<Chip, kTile.n, kTile.k, kThreads> b_loader(b, column, first_k, end_k);
        WaveTile<Chip, kTile> wave;
        multiply_panels<T>(a_loader, b_loader, ceil_div(end_k - first_k, kTile.k), lds, wave);

        for_each_run(wave, lds, row, column, [&](auto& runs) {
            if (partials.splits == 1) {
                finish<Chip, T>(output, runs);
            } else {
                store_partial_sums(tile.split, runs);
            }
        });
    }

    template <class Runs>
    CK_DEVICE void store_partial_sums(long_index_t split, const Runs& runs) const {
        CK_UNROLL
        for (int run = 0; run < Runs::kRuns; ++run) {
            if (runs.rows[run] >= output.m || runs.column >= output.n) continue;
            auto* quads = reinterpret_cast<typename Runs::Quad*>(
                partials.at(split, runs.rows[run], runs.column));
            CK_UNROLL
            for (int quad = 0; quad < Runs::kQuadsInRun; ++quad) quads[quad] = runs.quad(run, quad);
        }
    }
};

/// Each thread adds up and finishes one run of E.
template <class T>
struct FinishSplits {
    static constexpr int kWaves = 2;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 8;

    PartialSums partials;
    Output output;

    long_index_t blocks(int lanes) const {
        return ceil_div(partials.m * partials.pitch, kRunLength * kWaves * lanes);
    }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        using Runs = SumRuns<1>;
        const long_index_t first = (block * kWaves * Chip::kLanes + thread_index()) * kRunLength;
        Runs runs{.rows = {first / partials.pitch}, .column = first % partials.pitch, .sums = {}};
        if (runs.rows[0] >= partials.m) return;

        for (int split = 0; split < partials.splits; ++split) {
            const auto* quads =
                reinterpret_cast<const Runs::Quad*>(partials.at(split, runs.rows[0], runs.column));
            const Runs::Quad terms[] = {quads[0], quads[1]};
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) runs.sums[i] += terms[i / 4][i % 4];
        }
        finish<Chip, T>(output, runs);
    }
};

}  // namespace ck::gpu
