// The main loop of every product of tiles. All waves both load and multiply: while they
// work on one stage of LDS, a later step's panels are on their way to the stage before it.
#pragma once

#include "gpu/product/panel.hpp"

namespace ck::gpu {

/// The part of a block's tile that one wave sums, as a grid of 16 x 16 fragments.
template <class Multiplier, Tile kTile>
struct WaveTile {
    static constexpr int kRows = kTile.of_wave(Multiplier::kLanes).m / kFragmentRows;
    static constexpr int kColumns = kTile.of_wave(Multiplier::kLanes).n / kFragmentRows;
    static constexpr int kWavesM = kTile.m / (kRows * kFragmentRows);
    static constexpr int kWavesN = kTile.n / (kColumns * kFragmentRows);

    int lane = thread_index() % Multiplier::kLanes;
    int wave = thread_index() / Multiplier::kLanes;
    Place in_grid{Multiplier::uniform(wave / kWavesN), Multiplier::uniform(wave % kWavesN)};
    typename Multiplier::Sums sums[kRows][kColumns]{};

    template <class A, class B>
    CK_DEVICE void add_product(const A& a, const B& b) {
        CK_UNROLL
        for (int i = 0; i < kRows; ++i) {
            CK_UNROLL
            for (int j = 0; j < kColumns; ++j) {
                Multiplier::multiply_add(a[i], b[j], sums[i][j]);
            }
        }
    }
};

/// One slice along k of a wave's rows of A's or B's panel, as the matrix instruction takes it.
template <class Multiplier, Tile kTile, bool kIsA, class Loader>
class Fragments {
    using Wave = WaveTile<Multiplier, kTile>;
    using Layout = typename Loader::Layout;
    using Piece = typename Multiplier::Piece;
    static constexpr int kCount = kIsA ? Wave::kRows : Wave::kColumns;
    static constexpr int kPieces = kIsA ? Multiplier::kAPieces : Multiplier::kBPieces;

  public:
    using Fragment = Piece[kPieces];

    CK_DEVICE explicit Fragments(const Wave& wave) {
        const Place place = place_of(wave.lane, 0);
        const int row =
            (kIsA ? wave.in_grid.row : wave.in_grid.column) * kCount * kFragmentRows + place.row;
        if constexpr (Loader::kTransposedInLds) {
            // The lanes that read a square name its lines, whichever way it lies.
            const int line = row % Multiplier::kSquare;
            origin_ = Layout::offset(place.column + line, row - line);
        } else {
            origin_ = Layout::offset(row, place.column);
        }
    }

    CK_DEVICE void load(Lds lds, int panel_offset, int k) {
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) {
            CK_UNROLL
            for (int piece = 0; piece < kPieces; ++piece) {
                const Place place = place_of(0, piece);
                fragments_[i][piece] = read(lds, panel_offset + origin_,
                                            i * kFragmentRows + place.row, k + place.column);
            }
        }
    }

    CK_DEVICE const Fragment& operator[](int index) const { return fragments_[index]; }

  private:
    static CK_DEVICE Place place_of(int lane, int piece) {
        return kIsA ? Multiplier::a_place(lane, piece) : Multiplier::b_place(lane, piece);
    }

    static CK_DEVICE Piece read(Lds lds, int origin, int rows, int k) {
        if constexpr (Loader::kTransposedInLds) {
            return Multiplier::load_transposed_piece(lds, Layout::beyond(origin, k, rows));
        } else {
            return Multiplier::load_piece(lds, Layout::beyond(origin, rows, k));
        }
    }

    int origin_;
    Fragment fragments_[kCount]{};
};

/// Moves both operands' panels to LDS. A loader has `Layout`, `kParts`, `kDirect`,
/// `kTransposedInLds` (k and the rows are exchanged there) and `relay(part, lds, offset)`. It is
/// asked for up to `kStages` more panels than it has.
template <class Multiplier, Tile kTile, class ALoader, class BLoader>
struct Feed {
    static constexpr int kABytes = kTile.m * kTile.k * kTile.element_bytes;
    static constexpr int kSlices = kTile.k / Multiplier::kSliceK;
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
        if constexpr (kDirect) Multiplier::template await_copies<kLatest>();
    }
};

/// Adds `steps` products of panels to `wave`, and leaves LDS free.
template <class Multiplier, Tile kTile, class ALoader, class BLoader>
CK_DEVICE void multiply_panels(ALoader a_loader, BLoader b_loader, int steps, Lds lds,
                               WaveTile<Multiplier, kTile>& wave) {
    using TileFeed = Feed<Multiplier, kTile, ALoader, BLoader>;
    constexpr int kLastStage = (TileFeed::kStages - 1) * kTile.stage_bytes();

    TileFeed feed{a_loader, b_loader, lds};
    feed.start();

    Fragments<Multiplier, kTile, true, ALoader> a(wave);
    Fragments<Multiplier, kTile, false, BLoader> b(wave);
    int stage = 0;
    int free_stage = kLastStage;
    const auto read_a = [&](int slice)
                            CK_INLINE_LAMBDA { a.load(lds, stage, slice * Multiplier::kSliceK); };
    const auto read_b = [&](int slice) CK_INLINE_LAMBDA {
        b.load(lds, stage + TileFeed::kABytes, slice * Multiplier::kSliceK);
    };

    // Products lag one slice behind, starting from zeros, so that each read has work to hide
    // behind, even that just after the barrier.
    CK_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
        barrier();  // This stage has been written, and the free one has been read.
        CK_UNROLL
        for (int slice = 0; slice < TileFeed::kSlices; ++slice) {
            if constexpr (Multiplier::kMovesFirst) {
                const auto last_a = a;
                const auto last_b = b;
                read_a(slice);
                read_b(slice);
                feed.relay(slice, free_stage);
                Multiplier::keep_order();
                wave.add_product(last_a, last_b);
            } else if constexpr (TileFeed::kDirect) {
                // Direct copies leave room for a second set of B's fragments, and the product frees
                // A's one by one. No read may pass a copy, so copies go last. On an H100, f64 gains
                // 3% by this order.
                const auto last_b = b;
                read_b(slice);
                wave.add_product(a, last_b);
                read_a(slice);
                feed.relay(slice, free_stage);
            } else {
                wave.add_product(a, b);
                feed.relay(slice, free_stage);
                read_a(slice);
                read_b(slice);
            }
        }
        feed.template await_all_but<TileFeed::kStages - 2>();
        free_stage = stage;
        stage = stage == kLastStage ? 0 : stage + kTile.stage_bytes();
    }
    wave.add_product(a, b);
    feed.template await_all_but<0>();
    barrier();
}

}  // namespace ck::gpu
