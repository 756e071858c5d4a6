// The main loop of every product of 16-bit tiles. All waves both load and multiply: while they
// work on one stage of LDS, the next step's panels are on their way to the other.
#pragma once

#include "gpu/panel.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

/// The part of a block's tile that one wave sums, as a grid of 16 x 16 fragments.
template <class Chip, Tile kTile>
struct WaveTile {
    static constexpr int kRows = kTile.of_wave(Chip::kLanes).m / kFragmentRows;
    static constexpr int kColumns = kTile.of_wave(Chip::kLanes).n / kFragmentRows;
    static constexpr int kWavesM = kTile.m / (kRows * kFragmentRows);
    static constexpr int kWavesN = kTile.n / (kColumns * kFragmentRows);

    int lane = thread_index() % Chip::kLanes;
    int wave = thread_index() / Chip::kLanes;
    Place in_grid{Chip::uniform(wave / kWavesN), Chip::uniform(wave % kWavesN)};
    typename Chip::Sums sums[kRows][kColumns]{};

    template <class T, class A, class B>
    CK_DEVICE void add_product(const A& a, const B& b) {
        CK_UNROLL
        for (int i = 0; i < kRows; ++i) {
            CK_UNROLL
            for (int j = 0; j < kColumns; ++j) {
                Chip::template multiply_add<T>(a[i], b[j], sums[i][j]);
            }
        }
    }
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

/// Moves both operands' panels to LDS. A loader has `kParts`, `kDirect` and `relay(part, lds,
/// offset)`, and is asked for up to two panels more than are multiplied.
template <class Chip, Tile kTile, class ALoader, class BLoader>
struct Feed {
    static constexpr int kABytes = kTile.m * PanelLayout<kTile.k>::kRowBytes;
    static constexpr int kSlices = kTile.k / Chip::kSliceK;
    static constexpr int kParts = ALoader::kParts + BLoader::kParts;

    ALoader a;
    BLoader b;
    Lds lds;

    /// The first round only fills the registers, and the second the first stage.
    CK_DEVICE void start() {
        CK_NO_UNROLL
        for (int round = 0; round < 2; ++round) {
            relay(0, [&](int /*part*/, bool direct) { return round == 1 || !direct; });
        }
    }

    /// Relays through registers are spread over the step, but keep clear of the barrier at its end.
    CK_DEVICE void relay_through_registers(int slice, int stage) {
        relay(stage, [&](int part, bool direct) {
            return !direct && part * (kSlices - 1) / kParts == slice;
        });
    }

    CK_DEVICE void start_copies(int stage) {
        relay(stage, [](int /*part*/, bool direct) { return direct; });
    }

    /// Afterwards every thread's panels are in LDS, and every thread's reads are done.
    CK_DEVICE void synchronize() const {
        if constexpr (ALoader::kDirect || BLoader::kDirect) Chip::await_copies();
        barrier();
    }

    template <class IsDue>
    CK_DEVICE void relay(int stage, IsDue is_due) {
        CK_UNROLL
        for (int part = 0; part < ALoader::kParts; ++part) {
            if (is_due(part, ALoader::kDirect)) a.relay(part, lds, stage);
        }
        CK_UNROLL
        for (int part = 0; part < BLoader::kParts; ++part) {
            if (is_due(ALoader::kParts + part, BLoader::kDirect))
                b.relay(part, lds, stage + kABytes);
        }
    }
};

/// Adds `steps` products of panels to `wave`, and leaves LDS free.
template <class T, class Chip, Tile kTile, class ALoader, class BLoader>
CK_DEVICE void multiply_panels(ALoader a_loader, BLoader b_loader, int steps, Lds lds,
                               WaveTile<Chip, kTile>& wave) {
    using Wave = WaveTile<Chip, kTile>;
    using TileFeed = Feed<Chip, kTile, ALoader, BLoader>;
    constexpr int kDepth = kTile.k;
    constexpr int kStageBytes = kTile.stage_bytes();

    TileFeed feed{a_loader, b_loader, lds};
    feed.start();

    Fragments<Chip, Wave::kRows, kDepth> a(wave.in_grid.row, Chip::a_place(wave.lane));
    Fragments<Chip, Wave::kColumns, kDepth> b(wave.in_grid.column, Chip::b_place(wave.lane));
    int stage = 0;
    const auto read_fragments = [&](int slice) CK_INLINE_LAMBDA {
        a.load(lds, stage, slice * Chip::kSliceK);
        b.load(lds, stage + TileFeed::kABytes, slice * Chip::kSliceK);
    };

    // Products lag one slice behind, starting from zeros, so that each read has work to hide
    // behind, even that just after the barrier.
    CK_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
        const int other_stage = stage ^ kStageBytes;
        feed.synchronize();  // This stage has been written, and the other has been read.
        feed.start_copies(other_stage);
        CK_UNROLL
        for (int slice = 0; slice < TileFeed::kSlices; ++slice) {
            if constexpr (Chip::kMovesFirst) {
                const auto last_a = a;
                const auto last_b = b;
                read_fragments(slice);
                feed.relay_through_registers(slice, other_stage);
                Chip::keep_order();
                wave.template add_product<T>(last_a, last_b);
            } else {
                wave.template add_product<T>(a, b);
                feed.relay_through_registers(slice, other_stage);
                read_fragments(slice);
            }
        }
        stage = other_stage;
    }
    wave.template add_product<T>(a, b);
    feed.synchronize();
}

}  // namespace ck::gpu
