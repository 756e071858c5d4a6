// Forward and backward data for narrow groups of 16-bit factors, on the matrix units.
//
// A block keeps the weights of one slab and one phase in LDS, and walks over tiles. A wave owns one
// octet of 16 columns. One matrix operation gives it a pair of rows: 16 pixels by 2 x 8 channels,
// from a pair of the patch's rows and a piece of a banded matrix of weights. At stride 1, each pair
// of the patch's rows that it reads serves several pairs of its own.
//
// The band has zeros between groups and beside the filter, which turn an infinity or a NaN that an
// output does not meet into a NaN. So a sum that is NaN is computed again without them.
#pragma once

#include "gpu/narrow/band.hpp"
#include "gpu/narrow/early_finisher.hpp"
#include "gpu/narrow/halves.hpp"
#include "gpu/narrow/patch.hpp"

namespace ck::gpu::narrow {

/// A wave's sums in LDS. Each half of an octet has a plane of rows and columns.
template <int kPairs>
CK_DEVICE int sum_offset(unsigned row, unsigned column, unsigned channel) {
    return static_cast<int>(channel / 4 * half_sums_bytes(kPairs) +
                            (row * kFragmentColumns + column) * kChunkBytes + channel % 4 * 4);
}

/// A thread's part in the products of a tile.
template <int kPairs, class Multiplier>
class BandedWave {
    static constexpr int kLanes = Multiplier::kLanes;
    static constexpr int kLinesAtOnce = Multiplier::kSliceK / (2 * kOctet);
    using Piece = typename Multiplier::Piece;

  public:
    using Sums = typename Multiplier::Sums[kPairs];

    /// A slice's chunks count through a pair's rows, and then through lines.
    CK_DEVICE explicit BandedWave(const BandedJob& job) {
        const Band& band = job.band;
        const int lane = thread_index() % kLanes;
        const int wave = thread_index() / kLanes;
        int fragment = wave;
        const int octet = job.slabs.tile_octets.take_digit(fragment);
        const int patch_octet = job.bundles.patch_octet_for(octet);
        CK_UNROLL
        for (int piece = 0; piece < Multiplier::kAPieces; ++piece) {
            const Place place = Multiplier::a_place(lane, piece);
            // Columns beyond the last strip repeat its last.
            const int column = std::min(fragment * kFragmentColumns + place.row,
                                        job.strips.in_tile * job.strips.width.value() - 1);
            a_starts_[piece] = computed_once(column_offset(job.patch, job.strips, column) +
                                             patch_octet * kChunkBytes +
                                             place.column / kOctet % 2 * job.patch.row_bytes);
        }
        CK_UNROLL
        for (int piece = 0; piece < Multiplier::kBPieces; ++piece) {
            const Place place = Multiplier::b_place(lane, piece);
            const int line =
                octet * band.planes.value() * band.lines.value() + place.column / (2 * kOctet);
            const int row =
                place.column / kOctet % 2 + (place.row < kOctet ? job.sliding.axes[kY].a_step : 0);
            b_starts_[piece] = computed_once(band.start + line * band.line_bytes() +
                                             row * kTapBytes + place.row % kOctet * kChunkBytes);
        }
        sums_start_ =
            computed_once(wave * job.wave_sums_bytes + offset_of(Multiplier::sum_place(lane, 0)));
    }

    CK_DEVICE void multiply(const BandedJob& job, Lds lds, int plane, int x_taps,
                            Sums& sums) const {
        const int row_pairs = job.band.row_pairs;
        const bool shares_rows = job.sliding.axes[kY].a_step == 1;
        CK_NO_UNROLL
        for (int pair = 0; pair < row_pairs;) {
            const int left = shares_rows ? row_pairs - pair : 1;
            const Rows rows{
                .a = 2 * pair * job.patch.row_bytes,
                .b = plane * job.band.lines.value() * job.band.line_bytes() + 2 * pair * kTapBytes,
                .lines = x_taps * job.bundles.patch_octets.value()};
            if (left >= 4) {
                pair += multiply_rows<4>(job, lds, rows, sums);
            } else if (left == 3) {
                pair += multiply_rows<3>(job, lds, rows, sums);
            } else if (left == 2) {
                pair += multiply_rows<2>(job, lds, rows, sums);
            } else {
                pair += multiply_rows<1>(job, lds, rows, sums);
            }
        }
    }

    CK_DEVICE void store(Lds lds, const Sums& sums) const {
        const bool has_neighbours = Multiplier::sum_place(0, 1).column == 1;
        CK_UNROLL
        for (int index = 0; index < kFragmentRows * kFragmentRows / kLanes; ++index) {
            CK_UNROLL
            for (int pair = 0; pair < kPairs; ++pair) {
                const int at = sums_start_ + offset_of(Multiplier::sum_place(0, index)) +
                               sum_offset<kPairs>(2 * pair, 0, 0);
                if (!has_neighbours) {
                    lds.store<float>(at, sums[pair][index]);
                } else if (index % 2 == 0) {
                    lds.store(at, Vector<float, 2>{sums[pair][index], sums[pair][index | 1]});
                }
            }
        }
    }

  private:
    /// Where some rows of the patch and of the band start.
    struct Rows {
        int a;
        int b;
        int lines;
    };

    static CK_DEVICE int offset_of(Place place) {
        return sum_offset<kPairs>(place.column / kOctet, place.row, place.column % kOctet);
    }

    template <int kPieces>
    static CK_DEVICE void load(Lds lds, const int (&starts)[kPieces], int offset,
                               Piece (&pieces)[kPieces]) {
        CK_UNROLL
        for (int i = 0; i < kPieces; ++i)
            pieces[i] = Multiplier::load_piece(lds, starts[i] + offset);
    }

    /// Takes `kCount` pairs of the band's rows, in all its lines.
    template <int kCount>
    CK_DEVICE int multiply_rows(const BandedJob& job, Lds lds, Rows rows, Sums& sums) const {
        const int pair_bytes =
            2 * (kCount > 1 ? 1 : job.sliding.axes[kY].a_step) * job.patch.row_bytes;
        CK_NO_UNROLL
        for (int line = 0; line < rows.lines; line += kLinesAtOnce) {
            Piece b[kCount][Multiplier::kBPieces];
            CK_UNROLL
            for (int j = 0; j < kCount; ++j) {
                load(lds, b_starts_, rows.b + line * job.band.line_bytes() + 2 * j * kTapBytes,
                     b[j]);
            }
            int x = line;
            if constexpr (kLinesAtOnce > 1) {
                // A line beyond the last has no weights, and repeats the one before it.
                x = std::min(
                    x + Multiplier::a_place(thread_index() % kLanes, 0).column / (2 * kOctet),
                    rows.lines - 1);
            }
            const int in_bundle = job.bundles.patch_octets.take_digit(x);
            const int first = rows.a + x * job.tap_bytes + in_bundle * kChunkBytes;
            CK_UNROLL
            for (int i = 0; i < kPairs + kCount - 1; ++i) {
                Piece a[Multiplier::kAPieces];
                load(lds, a_starts_, first + i * pair_bytes, a);
                CK_UNROLL
                for (int j = 0; j < kCount; ++j) {
                    if (i >= j && i - j < kPairs) Multiplier::multiply_add(a, b[j], sums[i - j]);
                }
            }
        }
        return kCount;
    }

    int a_starts_[Multiplier::kAPieces];
    int b_starts_[Multiplier::kBPieces];
    int sums_start_;
};

/// A thread's part in the epilogue: one octet of one column, in every `kRowStep`-th row.
template <class T, int kPairs, int kLanes>
class BandedColumn {
    static constexpr int kRowStep = kLanes / kFragmentColumns;

  public:
    static constexpr int kRuns = ceil_div(2 * kPairs, kRowStep);

    CK_DEVICE BandedColumn(const BandedJob& job, int slab) {
        const int octets = job.slabs.tile_octets.value();
        int pixel = thread_index();
        const int octet = job.slabs.tile_octets.take_digit(pixel);
        const int fragment = pixel / kLanes;
        const int row = pixel % kLanes / kFragmentColumns;
        int strip = fragment * kFragmentColumns + pixel % kFragmentColumns;
        const int x = job.strips.width.take_digit(strip);
        in_tile_ = computed_once(strip << 16 | x << 8 | row);
        channel_ = computed_once((slab * octets + octet) * kOctet);
        sums_start_ = computed_once((fragment * octets + octet) * job.wave_sums_bytes +
                                    sum_offset<kPairs>(row, pixel % kFragmentColumns, 0));
    }

    CK_DEVICE EvenPlaces places(const BandedJob& job, const SlidingPhase& phase, int tile) const {
        const Strips::Place place = first_place(job, tile);
        const Pixel pixel = phase.e_pixel(place);
        const std::uint32_t rows =
            std::min<std::uint32_t>(phase.length(kY) - place.at[kY], 2 * kPairs - row());
        const std::uint32_t width = job.sliding.axes[kX].e_length;
        return {.row = pixel.index,
                .row_step = width * job.sliding.axes[kY].e_step * kRowStep,
                .column = static_cast<std::uint32_t>(channel_),
                .count = pixel.exists && channel_ < job.output.n
                             ? static_cast<int>(ceil_div(rows, kRowStep))
                             : 0};
    }

    CK_DEVICE void load_run(Lds lds, int run, float* sums) const {
        // A run below the tile repeats the first.
        const bool is_below = 2 * kPairs % kRowStep != 0 && row() + run * kRowStep >= 2 * kPairs;
        load_halves(lds, offset_of(is_below ? 0 : run, 0), half_sums_bytes(kPairs), sums);
    }

    /// Takes the sums from LDS through any epilogue, and computes each NaN again.
    CK_DEVICE void finish_slowly(const BandWeights& weights, Lds lds, int tile,
                                 const EvenPlaces& places) const {
        CK_NO_UNROLL
        for (int run = 0; run < places.count; ++run) {
            float sums[kOctet];
            load_run(lds, run, sums);
            if (has_nan(sums)) {
                repair(weights, lds, tile, run);
                load_run(lds, run, sums);
            }
            const BandedJob& job = reread(weights.job);
            const RunPlaces<1> place{{}, {places.row + run * places.row_step}, {places.column}};
            finish<FastMath>(job.recipe, job.output, place, sums);
        }
    }

    template <int kCount>
    static CK_DEVICE bool has_nan(const float (&sums)[kCount]) {
        bool found = false;
        CK_UNROLL
        for (const float sum : sums) found = found || sum != sum;
        return found;
    }

  private:
    CK_DEVICE int offset_of(int run, int channel) const {
        return sums_start_ + sum_offset<kPairs>(run * kRowStep, 0, channel);
    }

    CK_DEVICE Strips::Place first_place(const BandedJob& job, int tile) const {
        Strips::Place place = job.strips.corner(tile, strip());
        place.at[kY] += row();
        place.at[kX] += x();
        return place;
    }

    CK_DEVICE void repair(const BandWeights& weights, Lds lds, int tile, int run) const {
        Strips::Place place = first_place(weights.job, tile);
        place.at[kY] += run * kRowStep;
        CK_NO_UNROLL
        for (int channel = 0; channel < kOctet; ++channel) {
            const int offset = offset_of(run, channel);
            if (const auto sum = lds.load<float>(offset); sum == sum) continue;
            lds.store(offset, weights.plain_sum<T>(place, channel_ + channel));
        }
    }

    /// One register holds all three.
    CK_DEVICE int strip() const { return computed_once(in_tile_) >> 16; }
    CK_DEVICE int x() const { return computed_once(in_tile_) >> 8 & 0xFF; }
    CK_DEVICE int row() const { return computed_once(in_tile_) & 0xFF; }

    int in_tile_;
    int channel_;
    int sums_start_;
};

template <class T, int kPairs>
struct Banded {
    /// More than a block has, which holds the compiler to the registers that the plan counts on.
    static constexpr int kThreads = banded_resident_threads(kPairs) / 2;
    static constexpr int kSm90Blocks = 2;
    static constexpr int kLdsBytes = kMostLdsBytes;
    static constexpr int kResidentBlocks = 1;
    static constexpr bool kIsPass = true;

    BandedJob job;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        using Wave = BandedWave<kPairs, Multiplier>;
        using Column = BandedColumn<T, kPairs, Multiplier::kLanes>;
        using Finisher = EarlyFinisher<T, Column::kRuns>;

        int tile = static_cast<int>(block);
        const int slab = job.slabs.count.take_digit(tile);
        const SlidingPhase::Index phase_index = SlidingPhase::take_index(job.sliding, tile);
        // Each stage reads what it needs of the job for itself.
        const auto weights = [&]() CK_INLINE_LAMBDA {
            const BandedJob& fresh = reread(job);
            return BandWeights{fresh, {fresh.sliding, phase_index}, slab};
        };
        const auto start_plane = [&](int of_tile, int plane) CK_INLINE_LAMBDA {
            const BandWeights now = weights();
            start_patch<Multiplier>(
                lds, 0, now.job.patch, now.job.strips,
                origin_of(now.phase, of_tile, slab * now.job.slabs.patch_octets, plane),
                fresh_thread_index(), now.job.threads);
        };

        start_plane(tile, 0);
        weights().store(lds);
        const Wave wave(reread(job));
        const Column column(reread(job), slab);
        while (true) {
            // They are found twice, since the products leave no registers to keep them in.
            const auto find_places = [&]() CK_INLINE_LAMBDA {
                const BandWeights now = weights();
                return column.places(now.job, now.phase, tile);
            };
            if (reread(job).matrix_d >= 0)
                Finisher::prefetch_matrix(reread(job).output, find_places(), reread(job).matrix_d);

            typename Wave::Sums products{};
            CK_NO_UNROLL
            for (int plane = 0;;) {
                await_patches<Multiplier>();
                const BandWeights here = weights();
                wave.multiply(here.job, lds, plane, here.phase.taps(kX), products);
                barrier();  // The sums or the next plane take the patch's place.
                if (++plane >= here.phase.taps(kZ)) break;
                start_plane(tile, plane);
            }
            wave.store(lds, products);
            const EvenPlaces places = find_places();
            Finisher finisher;
            finisher.load_matrix(reread(job).output, places, reread(job).matrix_d);
            barrier();

            float sums[Column::kRuns * kOctet];
            CK_UNROLL
            for (int run = 0; run < Column::kRuns; ++run)
                column.load_run(lds, run, &sums[run * kOctet]);
            const bool is_slow = Column::has_nan(sums) || !reread(job).finishes_early;
            if (is_slow) {
                column.finish_slowly(weights(), lds, tile, places);
                // So that it has these registers.
                finisher = {};
                CK_UNROLL
                for (float& sum : sums) sum = 0;
            }
            const bool is_last = reread(job).strips.tiles - tile <= reread(job).walkers;
            if (!is_last) {
                tile += reread(job).walkers;
                barrier();  // The next patch takes the place of the sums.
                start_plane(tile, 0);
            }
            if (!is_slow && places.count > 0) {
                const BandedJob& fresh = reread(job);
                finisher.finish(fresh.recipe, fresh.output, places, sums);
            }
            if (is_last) return;
        }
    }
};

template <class T>
void launch_banded(const BandedJob& job, const core::Launch& launch) {
    if (job.strips.rows == 2 * kTallPairs) {
        launch_kernel(Banded<T, kTallPairs>{job}, job.blocks(), launch, job.shape());
    } else {
        launch_kernel(Banded<T, kShortPairs>{job}, job.blocks(), launch, job.shape());
    }
}

}  // namespace ck::gpu::narrow
