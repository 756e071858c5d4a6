// From sums to E. The sums pass through LDS, which gives each thread runs of consecutive columns
// whatever the chip's lane map, so that E and the Ds move 16 bytes at a time.
#pragma once

#include "gpu/finish.hpp"
#include "gpu/main_loop.hpp"
#include "gpu/matmul_plan.hpp"

namespace ck::gpu {

/// The sums of `kCount` runs of E that lie in the same columns.
template <int kCount>
struct SumRuns {
    static constexpr int kRuns = kCount;
    static constexpr int kQuadsInRun = kRunLength / 4;
    using Quad = Vector<float, 4>;

    long_index_t rows[kCount];
    long_index_t column;
    float sums[kCount * kRunLength];

    CK_DEVICE Quad quad(int run, int index) const {
        const float* first = &sums[run * kRunLength + 4 * index];
        return Quad{first[0], first[1], first[2], first[3]};
    }
    CK_DEVICE void set_quad(int run, int index, Quad quad) {
        CK_UNROLL
        for (int i = 0; i < 4; ++i) sums[run * kRunLength + 4 * index + i] = quad[i];
    }
    CK_DEVICE void finish_to(const Recipe& recipe, const Output& output) {
        RunPlaces<kCount> places{};
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            places.rows[run] = rows[run];
            places.columns[run] = column;
        }
        finish<FastMath>(recipe, output, places, sums);
    }
};

/// One row of fragments from each wave, as f32 in LDS.
template <class Chip, Tile kTile>
class Band {
    using Wave = WaveTile<Chip, kTile>;
    static constexpr int kRows = Wave::kWavesM * kFragmentRows;
    static constexpr int kWaveM = Wave::kRows * kFragmentRows;
    static constexpr long_index_t kTileM = kTile.m;
    static constexpr long_index_t kTileN = kTile.n;
    static constexpr int kRunsInRow = kTile.n / kRunLength;
    static constexpr int kRowsAtOnce = kTile.threads / kRunsInRow;
    /// Padded, so that the lanes of a fragment's different rows write to different banks.
    static constexpr int kPitch = kTile.n + 4;
    static_assert(kRows * kPitch * 4 <= kTile.lds_bytes(), "a band reuses the stages");

    static CK_DEVICE int offset(int row, int column) { return 4 * (row * kPitch + column); }

  public:
    using Runs = SumRuns<ceil_div(kRows, kRowsAtOnce)>;

    /// Takes the wave's first row of fragments. The others move up, since a run-time index would
    /// push them all out of the registers.
    static CK_DEVICE void store_next(Lds lds, Wave& wave) {
        CK_UNROLL
        for (int j = 0; j < Wave::kColumns; ++j) {
            CK_UNROLL
            for (int index = 0; index < kFragmentRows * kFragmentRows / Chip::kLanes; ++index) {
                const Place place = Chip::sum_place(wave.lane, index);
                const int row = wave.in_grid.row * kFragmentRows + place.row;
                const int fragment = wave.in_grid.column * Wave::kColumns + j;
                lds.store<float>(offset(row, fragment * kFragmentRows + place.column),
                                 wave.sums[0][j][index]);
                CK_UNROLL
                for (int i = 1; i < Wave::kRows; ++i) {
                    wave.sums[i - 1][j][index] = wave.sums[i][j][index];
                }
            }
        }
    }

    static CK_DEVICE Runs load(Lds lds, TileIndex tile, int band) {
        const long_index_t first_row = tile.m * kTileM;
        const long_index_t first_column = tile.n * kTileN;
        const int column = thread_index() % kRunsInRow * kRunLength;
        Runs runs{.rows = {}, .column = first_column + column, .sums = {}};
        CK_UNROLL
        for (int run = 0; run < Runs::kRuns; ++run) {
            const int row = thread_index() / kRunsInRow + run * kRowsAtOnce;
            runs.rows[run] = first_row + (row / kFragmentRows * kWaveM + band * kFragmentRows +
                                          row % kFragmentRows);
            CK_UNROLL
            for (int quad = 0; quad < Runs::kQuadsInRun; ++quad) {
                runs.set_quad(run, quad,
                              lds.load<typename Runs::Quad>(offset(row, column + 4 * quad)));
            }
        }
        return runs;
    }

    /// A small band has fewer runs than the block has threads.
    static CK_DEVICE bool has_runs() { return thread_index() < kRows * kRunsInRow; }
};

/// Hands all of a block's sums to `consume(SumRuns&)`, a few runs to each thread at a time.
template <class Chip, Tile kTile, class Consume>
CK_DEVICE void for_each_run(WaveTile<Chip, kTile>& wave, Lds lds, TileIndex tile, Consume consume) {
    using TileBand = Band<Chip, kTile>;
    constexpr int kBands = WaveTile<Chip, kTile>::kRows;
    // Rolled, so that a kernel holds one copy of the epilogue.
    CK_NO_UNROLL
    for (int band = 0; band < kBands; ++band) {
        if (band > 0) barrier();  // The band before has been read.
        TileBand::store_next(lds, wave);
        barrier();
        if (TileBand::has_runs()) {
            auto runs = TileBand::load(lds, tile, band);
            consume(runs);
        }
    }
}

}  // namespace ck::gpu
