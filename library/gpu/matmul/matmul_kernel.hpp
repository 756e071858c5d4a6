// E = epilogue(A B, D0, D1, ...) for any sizes, strides and alignment, with a batch or with groups.
// A block owns one tile of E. Where tiles are too few to fill the chip, several blocks each sum a
// part of k, and `splits.cpp` adds their results.
#pragma once

#include "gpu/matmul/compiled_tile.hpp"
#include "gpu/matmul/finish_pairs.hpp"
#include "gpu/matmul/tile_table.hpp"
#include "gpu/product/band.hpp"
#include "gpu/product/direct_loader.hpp"
#include "gpu/product/strided_loader.hpp"

namespace ck::gpu {

/// The sums of one block.
template <class Multiplier, Tile kTile>
class TileProduct {
  public:
    using Wave = WaveTile<Multiplier, kTile>;

    static CK_DEVICE void add_to(Wave& wave, const Job& job, TileIndex tile, Lds lds) {
        const core::BatchIndex batch = job.order.batch_index(tile.place);
        const Strip a = strip_of(job.a, batch, tile.m, kTile.m);
        const Strip b = strip_of(job.b, batch, tile.n, kTile.n);
        const int split_steps = shared(job.split_steps);
        const int first_step = tile.split * split_steps;
        const int all_steps =
            count_below(ceil_div(long_index_t{a.k}, kTile.k), first_step, split_steps);
        const bool is_whole = (kHasBounds || kHasWholeLoops) && has_whole_chunks(a, kTile.m) &&
                              has_whole_chunks(b, kTile.n);

        using enum Panels;
        if constexpr (kHasBounds) {
            const Steps steps{first_step, first_step + all_steps};
            await_turn_with(a, b, steps);
            if (is_whole) {
                multiply_as_they_lie<Chunk>(a, b, steps, lds, wave);
            } else if constexpr (kTile.keeps_any_layout()) {
                multiply_as_they_lie<Unsigned<kTile.element_bytes>>(a, b, steps, lds, wave);
            } else {
                multiply<Any, Any>(a, b, steps, lds, wave);
            }
        } else {
            await_turn();
            const int whole_steps =
                is_whole ? count_below(a.k / kTile.k, first_step, split_steps) : 0;
            // In this order, and with no `else`, clang keeps one copy of the sums.
            multiply<Any, Any>(a, b, {first_step + whole_steps, first_step + all_steps}, lds, wave);
            if constexpr (kHasWholeLoops) {
                const Steps steps{first_step, first_step + whole_steps};
                multiply<Whole, Whole>(a, b, steps, lds, wave);
                multiply<Whole, WholeTransposed>(a, b, steps, lds, wave);
                multiply<WholeTransposed, Whole>(a, b, steps, lds, wave);
                multiply<WholeTransposed, WholeTransposed>(a, b, steps, lds, wave);
            }
        }
    }

  private:
    /// Registers hold a panel for a step on its way. A direct copy needs a stage for that.
    static CK_DEVICE constexpr bool can_copy(Panels panels) {
        if (!Multiplier::kCopiesToLds || kTile.stages == 2) return false;
        if (panels == Panels::Any) return kTile.element_bytes >= 4;
        return panels == Panels::Whole || Multiplier::kSquare > 0;
    }

    static constexpr bool kHasBounds = Multiplier::kCopiesToLds && Multiplier::kSquare > 0 &&
                                       kTile.checks_chunks();
    /// A skinny tile is seldom whole.
    static constexpr bool kHasWholeLoops = !kTile.is_skinny();

    static CK_DEVICE bool has_whole_chunks(const Strip& strip, int tile_rows) {
        constexpr int kLength = kChunkBytes / kTile.element_bytes;
        const bool cuts_no_chunk = (strip.transposed ? strip.rows : strip.k) % kLength == 0;
        return strip.access == Access::Wide &&
               (kHasBounds ? cuts_no_chunk : strip.rows == tile_rows);
    }

    template <int kRows, Panels kPanels>
    using Copier = std::conditional_t<
        kPanels == Panels::Any, ElementLoader<Multiplier, kTile, kRows>,
        DirectLoader<Multiplier, kTile, kRows, kPanels == Panels::WholeTransposed, false>>;
    template <int kRows, Panels kPanels, bool kDirect>
    using Loader =
        std::conditional_t<kDirect, Copier<kRows, kPanels>, StridedLoader<kTile, kRows, kPanels>>;

    /// A `Job` may lie in global memory. nvcc then doubts that the lanes agree on what they have
    /// read, and would keep nothing of the main loop in shared registers.
    template <class Value>
    static CK_DEVICE Value shared(Value value) {
        if constexpr (kTile.is_tiny()) {
            return value;
        } else if constexpr (std::is_pointer_v<Value>) {
            const auto halves = bit_cast<Vector<int, 2>>(value);
            return bit_cast<Value>(Vector<int, 2>{shared(halves[0]), shared(halves[1])});
        } else {
            return static_cast<Value>(Multiplier::uniform(static_cast<int>(value)));
        }
    }

    static CK_DEVICE Strip strip_of(const Operand& operand, core::BatchIndex batch, int tile,
                                    int tile_rows) {
        const int first_row = tile * tile_rows;
        const core::InputMatrix& matrix = operand.matrix;
        const auto* data = static_cast<const Unsigned<kTile.element_bytes>*>(matrix.data);
        return {.data = shared(data + matrix.offset(batch) + matrix.offset(first_row, 0)),
                .row_stride = shared<std::uint32_t>(matrix.row_stride),
                .k_stride = shared<std::uint32_t>(matrix.column_stride),
                .rows = shared(count_below(operand.rows, first_row, tile_rows)),
                .k = shared(operand.k),
                .transposed = shared(operand.transposed),
                .access = shared(operand.access)};
    }

    /// Meanwhile it asks for a line of the cache from each row of the first panels.
    static CK_DEVICE void await_turn_with(const Strip& a, const Strip& b, Steps steps) {
        const auto ask_for = [&](const Strip& strip) CK_INLINE_LAMBDA {
            const long_index_t k =
                long_index_t{steps.first} * kTile.k + (strip.transposed ? thread_index() : 0);
            const long_index_t row = strip.transposed ? 0 : thread_index();
            if (row < strip.rows && k < strip.k && (!strip.transposed || thread_index() < kTile.k))
                prefetch(static_cast<const Unsigned<kTile.element_bytes>*>(strip.data) +
                         row * strip.row_stride + k * strip.k_stride);
        };
        ask_for(a);
        ask_for(b);
        await_turn();
    }

    template <class Piece>
    static CK_DEVICE void multiply_as_they_lie(const Strip& a, const Strip& b, Steps steps, Lds lds,
                                               Wave& wave) {
        const auto with_loader = [&]<int kRows>(const Strip& strip,
                                                const auto& use) CK_INLINE_LAMBDA {
            strip.transposed
                ? use(DirectLoader<Multiplier, kTile, kRows, true, true, Piece>(strip, steps))
                : use(DirectLoader<Multiplier, kTile, kRows, false, true, Piece>(strip, steps));
        };
        if (steps.count() <= 0) return;
        with_loader.template operator()<kTile.m>(a, [&](auto a_loader) CK_INLINE_LAMBDA {
            with_loader.template operator()<kTile.n>(b, [&](auto b_loader) CK_INLINE_LAMBDA {
                multiply_panels(a_loader, b_loader, steps.count(), lds, wave);
            });
        });
    }

    /// Does nothing unless these are the loaders for the operands' layouts.
    template <Panels kA, Panels kB>
    static CK_DEVICE void multiply(const Strip& a, const Strip& b, Steps steps, Lds lds,
                                   Wave& wave) {
        // If clang saw that the loops exclude each other, it would keep a second copy of the sums.
        if (shared(steps.count() <= 0 || !suits(kA, a) || !suits(kB, b))) return;
        constexpr bool kDirect = can_copy(kA) && can_copy(kB);
        multiply_panels(Loader<kTile.m, kA, kDirect>(a, steps),
                        Loader<kTile.n, kB, kDirect>(b, steps), steps.count(), lds, wave);
    }
};

template <class T, Tile kTile>
struct TiledMatmul : MatmulArguments {
    static_assert(sizeof(T) == kTile.element_bytes);
    static constexpr int kThreads = kTile.threads;
    static constexpr int kLdsBytes = kTile.lds_bytes();
    static constexpr int kResidentBlocks = kTile.resident_blocks;
    static constexpr int kSm90Blocks = kTile.sm90_blocks;
    static constexpr bool kTakesOwnTurn = true;

    /// Where a chip cannot multiply `T`, this is empty, and the plan refuses.
    template <class Chip>
    CK_DEVICE void run([[maybe_unused]] long_index_t block, [[maybe_unused]] Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        if constexpr (!std::is_void_v<Multiplier>) compute<Multiplier>(block, lds);
    }

  private:
    template <class Multiplier>
    CK_DEVICE void compute(long_index_t block, Lds lds) const {
        const Job& mine = job_for<Multiplier>(block);
        const TileIndex found = mine.order.tile_of(static_cast<int>(block - mine.first_block));
        const TileIndex tile{.m = Multiplier::uniform(found.m),
                             .n = Multiplier::uniform(found.n),
                             .split = Multiplier::uniform(found.split),
                             .place = Multiplier::uniform(found.place)};

        WaveTile<Multiplier, kTile> wave;
        TileProduct<Multiplier, kTile>::add_to(wave, mine, tile, lds);
        admit_next();
        if constexpr (Multiplier::kHasSumPairs) {
            if (can_finish_pairs || partials.data != nullptr) return finish_pairs(wave, mine, tile);
        }
        for_each_run<SumOf<T>>(wave, lds, tile, [&](auto& places, auto& sums) CK_INLINE_LAMBDA {
            if (Multiplier::kHasSumPairs || partials.data == nullptr) {
                places.batch = mine.order.batch_index(tile.place);
                finish<MathFor<SumOf<T>>>(recipe, mine.output, places, sums);
            } else {
                store_partial_sums(partials, tile.place * mine.order.splits() + tile.split, places,
                                   sums);
            }
        });
    }

    template <class Multiplier>
    CK_DEVICE void finish_pairs(WaveTile<Multiplier, kTile>& wave, const Job& mine,
                                TileIndex tile) const {
        const bool is_split = partials.data != nullptr;
        core::OutputMatrix e = mine.output.e;
        if (is_split)
            e = {partials.at<T>(tile.place * mine.order.splits() + tile.split, 0, 0),
                 partials.pitch, 1};
        PairFinisher<T, Multiplier, kTile>(wave, tile, mine.output)
            .finish(wave, recipe.epilogue, is_split ? 0 : recipe.epilogue.count,
                    mine.order.batch_index(tile.place), e,
                    is_split ? Access::Wide : mine.output.e_access);
    }

    /// A tiny tile's block is short, so it keeps to the argument, which is quicker to read.
    template <class Multiplier>
    CK_DEVICE const Job& job_for(long_index_t block) const {
        if (kTile.is_tiny() || group_count == 0) return job;
        await_turn();
        const Job* table = as_constant(groups);
        int first = 0;
        for (int count = group_count; count > 1; count -= count / 2) {
            if (table[first + count / 2].first_block <= block) first += count / 2;
        }
        return table[Multiplier::uniform(first)];
    }
};

template <class T, Tile kTile>
void launch_tiled(const MatmulArguments& arguments, long_index_t blocks,
                  const core::Launch& launch) {
    const auto unit_blocks = static_cast<int>(ceil_div(blocks, launch.device.compute_units));
    launch_kernel(TiledMatmul<T, kTile>{arguments}, blocks, launch,
                  {.threads = kTile.threads, .most_resident = unit_blocks});
}

template <class T, std::size_t kRow = 0>
void add_tiles(CompiledTiles& tiles) {
    constexpr Tile kTile = kTileTable[kRow].tile;
    if constexpr (kTileTable[kRow].is_built() && kTile.element_bytes == sizeof(T)) {
        tiles.push_back({core::kElementType<T>, kTile, &launch_tiled<T, kTile>});
    }
    if constexpr (kRow + 1 < std::size(kTileTable)) add_tiles<T, kRow + 1>(tiles);
}

}  // namespace ck::gpu
