// The main loop of every product of 16-bit tiles. All waves both load and multiply: while they
// work on one stage of LDS, a later step's panels are on their way to the stage before it.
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
/// A `kTransposed` panel lies in LDS with k and the rows exchanged.
template <class Chip, int kCount, int kPanelRows, int kDepth, bool kTransposed>
class Fragments {
  public:
    using Fragment = Chunk[Chip::kFragmentChunks];

    CK_DEVICE Fragments(int wave, Place lane) {
        const int row = wave * kCount * kFragmentRows + lane.row;
        // Eight lanes read a square of 8 x 8 between them, whichever way it lies.
        origin_ = kTransposed ? Layout::offset(lane.column + row % 8, row / 8 * 8)
                              : Layout::offset(row, lane.column);
    }

    CK_DEVICE void load(Lds lds, int panel_offset, int k) {
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) {
            CK_UNROLL
            for (int chunk = 0; chunk < Chip::kFragmentChunks; ++chunk) {
                fragments_[i][chunk] =
                    read(lds, panel_offset + origin_, i * kFragmentRows, k + chunk * kRunLength);
            }
        }
    }

    CK_DEVICE const Fragment& operator[](int index) const { return fragments_[index]; }

  private:
    using Layout = PanelLayout<kTransposed ? kPanelRows : kDepth>;

    static CK_DEVICE Chunk read(Lds lds, int origin, int rows, int k) {
        if constexpr (kTransposed) {
            return Chip::load_transposed_fragment(lds, Layout::beyond(origin, k, rows));
        } else {
            return Chip::load_fragment(lds, Layout::beyond(origin, rows, k));
        }
    }

    int origin_;
    Fragment fragments_[kCount]{};
};

/// Moves both operands' panels to LDS. A loader has `kParts`, `kDirect`, `kTransposedInLds` and
/// `relay(part, lds, offset)`, and is asked for up to `kStages` more panels than it has.
template <class Chip, Tile kTile, class ALoader, class BLoader>
struct Feed {
    static constexpr int kABytes = kTile.m * PanelLayout<kTile.k>::kRowBytes;
    static constexpr int kSlices = kTile.k / Chip::kSliceK;
    static constexpr int kParts = ALoader::kParts + BLoader::kParts;
    static constexpr bool kDirect = ALoader::kDirect;
    static_assert(BLoader::kDirect == kDirect);
    /// Registers hold a panel while it is on its way, so more stages would only delay the start.
    static constexpr int kStages = kDirect ? kTile.stages : 2;

    ALoader a;
    BLoader b;
    Lds lds;

    /// Fills all stages but the last. Round -1 only fills the registers.
    CK_DEVICE void start() {
        CK_NO_UNROLL
        for (int round = kDirect ? 0 : -1; round < kStages - 1; ++round) {
            CK_UNROLL
            for (int slice = 0; slice < kSlices; ++slice) {
                relay(slice, round > 0 ? round * kTile.stage_bytes() : 0);
            }
            await_all_but<kStages - 2>();
        }
    }

    /// The parts are spread over a step. Stores keep clear of the barrier at its end.
    CK_DEVICE void relay(int slice, int stage) {
        constexpr int kBusySlices = kDirect ? kSlices : kSlices - 1;
        CK_UNROLL
        for (int part = 0; part < kParts; ++part) {
            if (part * kBusySlices / kParts != slice) continue;
            if (part < ALoader::kParts) {
                a.relay(part, lds, stage);
            } else {
                b.relay(part - ALoader::kParts, lds, stage + kABytes);
            }
        }
    }

    /// Ends a stage's relays. This thread's part of all but the latest stages is then in LDS.
    template <int kLatest>
    CK_DEVICE void await_all_but() const {
        if constexpr (kDirect) Chip::template await_copies<kLatest>();
    }
};

/// Adds `steps` products of panels to `wave`, and leaves LDS free.
template <class T, class Chip, Tile kTile, class ALoader, class BLoader>
CK_DEVICE void multiply_panels(ALoader a_loader, BLoader b_loader, int steps, Lds lds,
                               WaveTile<Chip, kTile>& wave) {
    using Wave = WaveTile<Chip, kTile>;
    using TileFeed = Feed<Chip, kTile, ALoader, BLoader>;
    constexpr int kLastStage = (TileFeed::kStages - 1) * kTile.stage_bytes();

    TileFeed feed{a_loader, b_loader, lds};
    feed.start();

    Fragments<Chip, Wave::kRows, kTile.m, kTile.k, ALoader::kTransposedInLds> a(
        wave.in_grid.row, Chip::a_place(wave.lane));
    Fragments<Chip, Wave::kColumns, kTile.n, kTile.k, BLoader::kTransposedInLds> b(
        wave.in_grid.column, Chip::b_place(wave.lane));
    int stage = 0;
    int free_stage = kLastStage;
    const auto read_fragments = [&](int slice) CK_INLINE_LAMBDA {
        a.load(lds, stage, slice * Chip::kSliceK);
        b.load(lds, stage + TileFeed::kABytes, slice * Chip::kSliceK);
    };

    // Products lag one slice behind, starting from zeros, so that each read has work to hide
    // behind, even that just after the barrier.
    CK_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
        barrier();  // This stage has been written, and the free one has been read.
        CK_UNROLL
        for (int slice = 0; slice < TileFeed::kSlices; ++slice) {
            // Direct copies leave room for a second set of fragments.
            if constexpr (Chip::kMovesFirst || TileFeed::kDirect) {
                const auto last_a = a;
                const auto last_b = b;
                read_fragments(slice);
                feed.relay(slice, free_stage);
                Chip::keep_order();
                wave.template add_product<T>(last_a, last_b);
            } else {
                wave.template add_product<T>(a, b);
                feed.relay(slice, free_stage);
                read_fragments(slice);
            }
        }
        feed.template await_all_but<TileFeed::kStages - 2>();
        free_stage = stage;
        stage = stage == kLastStage ? 0 : stage + kTile.stage_bytes();
    }
    wave.template add_product<T>(a, b);
    feed.template await_all_but<0>();
    barrier();
}

}  // namespace ck::gpu
