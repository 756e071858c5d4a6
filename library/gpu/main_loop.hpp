// The main loop of every product of 16-bit tiles. All waves both load and multiply: while they
// work on one stage of LDS, the next step's panels are on their way through registers to the other.
#pragma once

#include "gpu/panel.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

/// The part of a block's tile that one wave sums, as a grid of 16 x 16 fragments.
template <class Chip, Tile kTile>
struct WaveTile {
    static constexpr int kRows = kTile.wave_m() / kFragmentRows;
    static constexpr int kColumns = kTile.wave_n() / kFragmentRows;
    static constexpr int kWavesN = kTile.waves_n;

    int lane = thread_index() % Chip::kLanes;
    int wave = Chip::uniform(thread_index() / Chip::kLanes);
    Place in_grid{wave / kWavesN, wave % kWavesN};
    typename Chip::Sums sums[kRows][kColumns]{};
};

/// One slice along k of a wave's `kCount` x 16 rows of a panel, as the matrix instruction takes it.
template <class Chip, int kCount, int kDepth>
class Fragments {
  public:
    using Fragment = Chunk[Chip::kFragmentChunks];

    CK_DEVICE Fragments(int wave, Place lane)
        : origin_(Layout::offset(wave * kCount * kFragmentRows + lane.row, lane.column)) {}

    CK_DEVICE void load(Lds lds, int panel_offset, int k) {
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) {
            CK_UNROLL
            for (int chunk = 0; chunk < Chip::kFragmentChunks; ++chunk) {
                fragments_[i][chunk] = Chip::load_fragment(
                    lds, Layout::beyond(panel_offset + origin_, i * kFragmentRows,
                                        k + chunk * kRunLength));
            }
        }
    }

    CK_DEVICE const Fragment& operator[](int index) const { return fragments_[index]; }

  private:
    using Layout = PanelLayout<kDepth>;

    int origin_;
    Fragment fragments_[kCount]{};
};

/// Adds `steps` products of panels to `wave`. A loader has `fetch()` and `store(lds, offset)`, and
/// is asked for two panels more than are multiplied. LDS may still be being read on return.
template <class T, class Chip, Tile kTile, class ALoader, class BLoader>
CK_DEVICE void multiply_panels(ALoader& a_loader, BLoader& b_loader, long_index_t steps, Lds lds,
                               WaveTile<Chip, kTile>& wave) {
    using Wave = WaveTile<Chip, kTile>;
    constexpr int kDepth = kTile.k;
    constexpr int kStageBytes = kTile.stage_bytes();
    constexpr int kABytes = kTile.m * PanelLayout<kDepth>::kRowBytes;

    Fragments<Chip, Wave::kRows, kDepth> a(wave.in_grid.row, Chip::a_place(wave.lane));
    Fragments<Chip, Wave::kColumns, kDepth> b(wave.in_grid.column, Chip::b_place(wave.lane));
    int stage = kStageBytes;

    const auto fetch = [&] {
        a_loader.fetch();
        b_loader.fetch();
    };
    // The barrier publishes the new stage, and frees the old one for the next call to overwrite.
    const auto switch_stage = [&] {
        stage ^= kStageBytes;
        a_loader.store(lds, stage);
        b_loader.store(lds, stage + kABytes);
        barrier();
        fetch();
    };
    const auto load_slice = [&](int k) {
        a.load(lds, stage, k);
        b.load(lds, stage + kABytes, k);
    };
    const auto multiply_slice = [&] {
        CK_UNROLL
        for (int i = 0; i < Wave::kRows; ++i) {
            CK_UNROLL
            for (int j = 0; j < Wave::kColumns; ++j) {
                Chip::template multiply_add<T>(a[i], b[j], wave.sums[i][j]);
            }
        }
    };

    fetch();
    switch_stage();
    load_slice(0);
    for (long_index_t step = 0; step < steps; ++step) {
        CK_UNROLL
        for (int k = Chip::kSliceK; k < kDepth; k += Chip::kSliceK) {
            multiply_slice();
            load_slice(k);
        }
        // The last slice is held back, so that there is work for the first reads to hide behind.
        switch_stage();
        multiply_slice();
        load_slice(0);
    }
}

}  // namespace ck::gpu
