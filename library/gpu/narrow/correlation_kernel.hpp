// Backward weight for narrow groups of 16-bit factors, on NVIDIA's matrix units.
//
// A block walks over tiles of one slab, for one plane of the filter, and leaves its sums as one
// split. A wave owns one octet of y and some terms. One instruction adds a row of the tile to two
// terms' 8 x 8 sums. Those that join two groups are dropped, so no group can reach another.
#pragma once

#include "gpu/narrow/correlation_job.hpp"
#include "gpu/narrow/patch.hpp"

namespace ck::gpu::narrow {

template <class T, WaveShare kShare, class Multiplier>
class CorrelationBlock {
    static constexpr int kLanes = Multiplier::kLanes;
    static constexpr int kPairs = kShare.term_pairs;
    static constexpr int kTaps = kShare.term_taps;
    using OctetSums = float[kPairs][kTaps][4];
    using Sums = OctetSums[kShare.octets];

  public:
    CK_DEVICE CorrelationBlock(const CorrelationJob& job, int block, Lds lds)
        : job_(job),
          lds_(lds),
          slab_(job.slabs.count.take_digit(block)),
          plane_(job.planes.take_digit(block)),
          phase_(job.sliding),
          split_(block),
          part_(thread_index() / kLanes),
          octet_(job.waves_across.take_digit(part_) * kShare.octets) {}

    CK_DEVICE void run() const {
        if (thread_index() < kZeroBytes / kChunkBytes)
            lds_.store(thread_index() * kChunkBytes, Chunk{});
        int term_offsets[kPairs];
        CK_UNROLL
        for (int pair = 0; pair < kPairs; ++pair) {
            term_offsets[pair] =
                term_offset(std::min(term_of(pair, lane() / 8 % 2), job_.terms - 1));
        }
        Sums sums{};
        for (int tile = split_;; tile += job_.walkers) {
            start_patches(tile);
            const Column column = column_of(tile);
            await_patches<Multiplier>();
            if constexpr (kTaps == 1) {
                multiply_taps(column, term_offsets, sums);
            } else {
                multiply_columns(column, term_offsets, sums[0]);
            }
            if (job_.strips.tiles - tile <= job_.walkers) break;
            barrier();  // The patches have been read.
        }
        store(sums);
    }

  private:
    static CK_DEVICE int lane() { return thread_index() % kLanes; }
    CK_DEVICE int y_start() const { return kZeroBytes + job_.x.bytes(); }
    CK_DEVICE int term_of(int pair, int half) const { return (part_ * kPairs + pair) * 2 + half; }

    CK_DEVICE int term_offset(int term) const {
        const int in_bundle = job_.bundles.patch_octets.take_digit(term);
        const int x_tap = job_.row_taps.take_digit(term);
        return term * job_.sliding.axes[kY].a_tap_step * job_.x.row_bytes +
               x_tap * job_.sliding.axes[kX].a_tap_step * job_.x.pixel_bytes +
               in_bundle * kChunkBytes;
    }

    /// A row has few chunks, so the waves that copy y count from the other end.
    CK_DEVICE void start_patches(int tile) const {
        const int thread = fresh_thread_index();
        start_patch<Multiplier>(lds_, kZeroBytes, job_.x, job_.strips,
                                origin_of(phase_, tile, slab_ * job_.slabs.patch_octets, plane_),
                                thread, job_.threads);
        start_patch<Multiplier>(
            lds_, y_start(), job_.y, job_.strips,
            {tile, slab_ * job_.slabs.tile_octets.value(), {}},
            (job_.threads - kLanes - thread / kLanes * kLanes) + thread % kLanes, job_.threads);
    }

    /// A lane names one column, and one of two terms in x or one of two rows in y.
    struct Column {
        int x;
        int y;
        int rows;  ///< That lie in y.
    };

    CK_DEVICE Column column_of(int tile) const {
        const int column = lane() / 16 * 8 + lane() % 8;
        const Strips::Place place = job_.strips.column(tile, column);
        const int below = static_cast<int>(phase_.length(kY) - place.at[kY]);
        return {.x = kZeroBytes + column_offset(job_.x, job_.strips, column) +
                     job_.bundles.patch_octet_for(octet_) * kChunkBytes,
                .y = y_start() + column_offset(job_.y, job_.strips, column) + octet_ * kChunkBytes,
                .rows = phase_.e_pixel(place).exists ? std::min(below, job_.strips.rows) : 0};
    }

    /// Outside y both factors are zeros, since x may be infinite there. They keep their banks.
    CK_DEVICE Chunk load(int offset, bool exists) const {
        return Multiplier::load_transposed_piece(lds_, offset & (exists ? ~0 : kZeroBytes - 1));
    }

    /// Of `row` and the next. Their words alternate.
    CK_DEVICE Chunk load_y(const Column& column, int row, int octet) const {
        row += lane() / 8 % 2;
        return load(column.y + octet * kChunkBytes + row * job_.y.row_bytes, row < column.rows);
    }

    CK_DEVICE void multiply_taps(const Column& column, const int (&term_offsets)[kPairs],
                                 Sums& sums) const {
        const int x_row_bytes = job_.sliding.axes[kY].a_step * job_.x.row_bytes;
        CK_NO_UNROLL
        for (int row = 0; row < job_.strips.rows; row += 2) {
            Chunk y[kShare.octets];
            CK_UNROLL
            for (int octet = 0; octet < kShare.octets; ++octet)
                y[octet] = load_y(column, row, octet);
            CK_UNROLL
            for (int i = 0; i < 2; ++i) {
                CK_UNROLL
                for (int pair = 0; pair < kPairs; ++pair) {
                    const Chunk x = load(column.x + (row + i) * x_row_bytes + term_offsets[pair],
                                         row + i < column.rows);
                    CK_UNROLL
                    for (int octet = 0; octet < kShare.octets; ++octet) {
                        ptx::mma_32_bytes<T>(x, {y[octet][i], y[octet][i + 2]},
                                             sums[octet][pair][0]);
                    }
                }
            }
        }
    }

    /// A window of x's rows slides down in registers. All columns that exist are equally long.
    CK_DEVICE void multiply_columns(const Column& column, const int (&term_offsets)[kPairs],
                                    OctetSums& sums) const {
        const int rows = Multiplier::uniform(column.rows);
        CK_UNROLL
        for (int pair = 0; pair < kPairs; ++pair) {
            if (term_of(pair, 0) >= job_.terms) break;
            const int top = computed_once(column.x + term_offsets[pair]);
            const auto load_x = [&](int row) CK_INLINE_LAMBDA {
                return load(top + row * job_.x.row_bytes, column.rows > 0);
            };
            Chunk window[kTaps];
            CK_UNROLL
            for (int row = 0; row < kTaps - 1; ++row) window[row] = load_x(row);
            Chunk y{};
            CK_UNROLL
            for (int row = 0; row < kMostTileRows; ++row) {
                if (row >= rows) break;
                if (row % 2 == 0) y = load_y(column, row, 0);
                window[(row + kTaps - 1) % kTaps] = load_x(row + kTaps - 1);
                CK_UNROLL
                for (int tap = 0; tap < kTaps; ++tap) {
                    ptx::mma_32_bytes<T>(window[(row + tap) % kTaps], {y[row % 2], y[row % 2 + 2]},
                                         sums[pair][tap]);
                }
            }
        }
    }

    CK_DEVICE void store(const Sums& sums) const {
        const int octet = slab_ * job_.slabs.tile_octets.value() + octet_;
        if (octet >= job_.slabs.all_tile_octets) return;
        const int channels = job_.bundles.patch_channels.value();
        const int row_weights = job_.row_taps.value() * channels;
        // A lane has two channels of each of y's octets, and one of each of x's. That one is
        // `firsts` from the group's start in the bundle's first octet.
        float* filters[2 * kShare.octets];
        int firsts[2 * kShare.octets];
        CK_UNROLL
        for (int i = 0; i < 2 * kShare.octets; ++i) {
            const Place place = Multiplier::mma_place(lane(), i % 2);
            int group = (octet + i / 2) * kOctet + place.column;
            const int k = job_.bundles.tile_channels.take_digit(group);
            firsts[i] = job_.bundles.patch_octet_for(octet) * kOctet + place.row - group * channels;
            filters[i] = computed_once(job_.partials.template at<float>(
                long_index_t{group} * job_.walkers + split_, k,
                plane_ * job_.sliding.filter_taps[kY] * row_weights + firsts[i]));
        }
        CK_UNROLL
        for (int term = 0; term < 2 * kPairs; ++term) {
            int tap = term_of(0, term);
            if (tap >= job_.terms) break;
            const int first = job_.bundles.patch_octets.take_digit(tap) * kOctet;
            CK_UNROLL
            for (int i = 0; i < 2 * kShare.octets; ++i) {
                if (static_cast<unsigned>(firsts[i] + first) >= static_cast<unsigned>(channels))
                    continue;
                CK_UNROLL
                for (int row = 0; row < kTaps; ++row) {
                    store_global(filters[i] + (row * row_weights + tap * channels + first),
                                 sums[i / 2][term / 2][row][term % 2 * 2 + i % 2]);
                }
            }
        }
    }

    const CorrelationJob& job_;
    Lds lds_;
    int slab_;
    int plane_;
    SlidingPhase phase_;
    int split_;
    int part_;
    int octet_;
};

template <class T, int kRow>
struct Correlation {
    static constexpr WaveShare kShare = kWaveShares[kRow];
    static constexpr int kThreads = kTileThreads;
    static constexpr int kLdsBytes = kMostLdsBytes;
    static constexpr int kResidentBlocks = kShare.blocks;
    static constexpr bool kIsPass = true;

    CorrelationJob job;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        if constexpr (Multiplier::kSquare == kOctet) {
            CorrelationBlock<T, kShare, Multiplier>(job, static_cast<int>(block), lds).run();
        }
    }
};

template <class T>
void launch_correlation(const CorrelationJob& job, const core::Launch& launch) {
    const auto launch_among = [&]<std::size_t... kRows>(std::index_sequence<kRows...>) {
        ((job.share == kRows
              ? launch_kernel(Correlation<T, kRows>{job}, job.blocks(), launch, job.shape())
              : void()),
         ...);
    };
    launch_among(std::make_index_sequence<std::size(kWaveShares)>());
}

}  // namespace ck::gpu::narrow
