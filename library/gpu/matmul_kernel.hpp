// E = epilogue(A B, D0, D1, ...) for any sizes, strides and alignment. A block owns one tile of E.
// Where tiles are too few to fill the chip, several blocks each sum a part of k, and a second
// kernel adds their f32 results in a fixed order.
#pragma once

#include "gpu/direct_loader.hpp"
#include "gpu/epilogue.hpp"
#include "gpu/strided_loader.hpp"

namespace ck::gpu {

template <class T, Tile kTile>
struct TiledMatmul {
    static constexpr int kThreads = kTile.threads;
    static constexpr int kLdsBytes = kTile.lds_bytes();
    static constexpr int kResidentBlocks = kTile.resident_blocks;

    Operand a;
    Operand b;
    int split_steps;
    TileOrder order;
    PartialSums partials;
    Recipe recipe;
    Output output;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        const auto [m, n, split] = order.tile_of(block);
        const TileIndex tile{Chip::uniform(m), Chip::uniform(n), Chip::uniform(split)};
        const int first_step = tile.split * split_steps;
        const int all_steps = count_below(ceil_div(a.k, kTile.k), first_step, split_steps);
        const int whole_steps =
            is_whole(tile) ? count_below(a.k / kTile.k, first_step, split_steps) : 0;

        // In this order, and with no `else`, clang keeps one copy of the sums.
        WaveTile<Chip, kTile> wave;
        multiply<Panels::Any, Panels::Any>(tile, {first_step + whole_steps, first_step + all_steps},
                                           lds, wave);
        if constexpr (kHasWholeLoops) {
            const Steps steps{first_step, first_step + whole_steps};
            multiply<Panels::Whole, Panels::Whole>(tile, steps, lds, wave);
            multiply<Panels::Whole, Panels::WholeTransposed>(tile, steps, lds, wave);
            multiply<Panels::WholeTransposed, Panels::Whole>(tile, steps, lds, wave);
            multiply<Panels::WholeTransposed, Panels::WholeTransposed>(tile, steps, lds, wave);
        }

        for_each_run(wave, lds, tile, [&](auto& runs) CK_INLINE_LAMBDA {
            if (partials.splits == 1) {
                runs.finish_to(recipe, output);
            } else {
                store_partial_sums(tile.split, runs);
            }
        });
    }

  private:
    /// A skinny tile waits for memory whatever its loop, and is seldom whole.
    static constexpr bool kHasWholeLoops = kTile.m >= 64;

    /// Registers hold a panel for a step on its way. A direct copy needs a stage for that.
    template <class Chip, int kRows, Panels kPanels>
    using Loader =
        std::conditional_t<Chip::kCopiesToLds && (kTile.stages > 2) && kPanels != Panels::Any,
                           DirectLoader<Chip, kTile, kRows, kPanels == Panels::WholeTransposed>,
                           StridedLoader<Chip, kTile, kRows, kPanels>>;

    CK_DEVICE bool is_whole(TileIndex tile) const {
        return kHasWholeLoops && a.wide && b.wide && tile.m < a.rows / kTile.m &&
               tile.n < b.rows / kTile.n;
    }

    /// Does nothing unless these are the loaders for the operands' layouts.
    template <Panels kA, Panels kB, class Chip>
    CK_DEVICE void multiply(TileIndex tile, Steps steps, Lds lds,
                            WaveTile<Chip, kTile>& wave) const {
        if (steps.count() == 0 || !suits(kA, a) || !suits(kB, b)) return;
        multiply_panels<T>(Loader<Chip, kTile.m, kA>(a, tile.m, steps),
                           Loader<Chip, kTile.n, kB>(b, tile.n, steps), steps.count(), lds, wave);
    }

    template <class Runs>
    CK_DEVICE void store_partial_sums(long_index_t split, const Runs& runs) const {
        CK_UNROLL
        for (int run = 0; run < Runs::kRuns; ++run) {
            if (runs.rows[run] >= output.m || runs.column >= output.n) continue;
            float* destination = partials.at(split, runs.rows[run], runs.column);
            store_global(destination, runs.quad(run, 0));
            store_global(destination + 4, runs.quad(run, 1));
        }
    }
};

/// Each thread adds up and finishes one run of E.
struct FinishSplits {
    static constexpr int kThreads = 128;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 8;

    PartialSums partials;
    Recipe recipe;
    Output output;

    long_index_t blocks() const {
        return ceil_div(partials.m * partials.pitch, kRunLength * kThreads);
    }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        using Runs = SumRuns<1>;
        const long_index_t first = (block * kThreads + thread_index()) * kRunLength;
        Runs runs{.rows = {first / partials.pitch}, .column = first % partials.pitch, .sums = {}};
        if (runs.rows[0] >= partials.m) return;

        for (int split = 0; split < partials.splits; ++split) {
            const float* source = partials.at(split, runs.rows[0], runs.column);
            const Runs::Quad terms[] = {load_global<Runs::Quad>(source),
                                        load_global<Runs::Quad>(source + 4)};
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) runs.sums[i] += terms[i / 4][i % 4];
        }
        runs.finish_to(recipe, output);
    }
};

}  // namespace ck::gpu
