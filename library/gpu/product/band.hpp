// From a wave's fragments to runs. The sums pass through LDS, which gives each thread consecutive
// columns whatever the chip's lane map, so that E and the Ds move 16 bytes at a time.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "gpu/epilogue/splits.hpp"
#include "gpu/product/main_loop.hpp"

namespace ck::gpu {

/// One row of fragments from each wave, in LDS.
template <class Sum, class Multiplier, Tile kTile>
class Band {
    using Wave = WaveTile<Multiplier, kTile>;
    static constexpr int kRows = Wave::kWavesM * kFragmentRows;
    static constexpr int kWaveM = Wave::kRows * kFragmentRows;
    static constexpr int kRunsInRow = kTile.n / kRunLength;
    static constexpr int kRowsAtOnce = kTile.threads / kRunsInRow;
    static constexpr int kThreadRuns = ceil_div(kRows, kRowsAtOnce);
    /// Padded, so that the lanes of a fragment's different rows write to different banks.
    static constexpr int kPitch = kTile.n + 4;
    static_assert(sizeof(Sum) * kRows * kPitch <= kTile.lds_bytes(), "a band reuses the stages");

    static CK_DEVICE int offset(int row, int column) {
        return int{sizeof(Sum)} * (row * kPitch + column);
    }

  public:
    /// A thread takes its runs in turns of this many, which must fit beside the other sums.
    static constexpr int kRuns = at_most(kThreadRuns, sizeof(Wave::sums[0][0][0]) == 8 ? 1 : 2);
    static constexpr int kTurns = kThreadRuns / kRuns;

    /// Takes the wave's first row of fragments. The others move up, since a run-time index would
    /// push them all out of the registers.
    static CK_DEVICE void store_next(Lds lds, Wave& wave) {
        CK_UNROLL
        for (int j = 0; j < Wave::kColumns; ++j) {
            CK_UNROLL
            for (int index = 0; index < kFragmentRows * kFragmentRows / Multiplier::kLanes;
                 ++index) {
                const Place place = Multiplier::sum_place(wave.lane, index);
                const int row = wave.in_grid.row * kFragmentRows + place.row;
                const int fragment = wave.in_grid.column * Wave::kColumns + j;
                lds.store(offset(row, fragment * kFragmentRows + place.column),
                          static_cast<Sum>(wave.sums[0][j][index]));
                CK_UNROLL
                for (int i = 1; i < Wave::kRows; ++i) {
                    wave.sums[i - 1][j][index] = wave.sums[i][j][index];
                }
            }
        }
    }

    /// Fills `sums`, and returns their places within a matrix.
    static CK_DEVICE RunPlaces<kRuns> load(Lds lds, TileIndex tile, int band, int turn, Sum* sums) {
        const int column = thread_index() % kRunsInRow * kRunLength;
        RunPlaces<kRuns> places{};
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            const int row = thread_index() / kRunsInRow + (turn * kRuns + run) * kRowsAtOnce;
            places.rows[run] = tile.m * kTile.m + row / kFragmentRows * kWaveM +
                               band * kFragmentRows + row % kFragmentRows;
            places.columns[run] = tile.n * kTile.n + column;
            CK_UNROLL
            for (int first = 0; first < kRunLength; first += kChunkLength<Sum>) {
                const auto chunk =
                    lds.load<Vector<Sum, kChunkLength<Sum>>>(offset(row, column + first));
                CK_UNROLL
                for (int i = 0; i < kChunkLength<Sum>; ++i) {
                    sums[run * kRunLength + first + i] = chunk[i];
                }
            }
        }
        return places;
    }

    /// A small band has fewer runs than the block has threads.
    static CK_DEVICE bool has_runs() {
        return kRows >= kRowsAtOnce || thread_index() < kRows * kRunsInRow;
    }
};

/// Hands all of a block's sums to `consume(places, sums)`, a few runs to each thread at a time.
template <class Sum, class Multiplier, Tile kTile, class Consume>
CK_DEVICE void for_each_run(WaveTile<Multiplier, kTile>& wave, Lds lds, TileIndex tile,
                            Consume consume) {
    using TileBand = Band<Sum, Multiplier, kTile>;
    constexpr int kBands = WaveTile<Multiplier, kTile>::kRows;
    // Rolled, so that a kernel holds one copy of the epilogue.
    CK_NO_UNROLL
    for (int band = 0; band < kBands; ++band) {
        if (band > 0) barrier();  // The band before has been read.
        TileBand::store_next(lds, wave);
        barrier();
        if (!TileBand::has_runs()) continue;
        CK_NO_UNROLL
        for (int turn = 0; turn < TileBand::kTurns; ++turn) {
            Sum sums[TileBand::kRuns * kRunLength];
            auto places = TileBand::load(lds, tile, band, turn, sums);
            consume(places, sums);
        }
    }
}

template <class Sum, int kCount>
CK_DEVICE void store_partial_sums(const PartialSums& partials, int layer,
                                  const RunPlaces<kCount>& places, const Sum* sums) {
    CK_UNROLL
    for (int run = 0; run < kCount; ++run) {
        const std::uint32_t row = places.rows[run];
        const std::uint32_t column = places.columns[run];
        if (row >= static_cast<std::uint32_t>(partials.m) || column >= partials.pitch) continue;
        narrowed<Sum>(sums + run * kRunLength)
            .store(partials.at<BitsOf<Sum>>(layer, row, column), 1, kRunLength, Access::Wide);
    }
}

}  // namespace ck::gpu
