// How a matrix product is divided among blocks and waves.
#pragma once

#include "ck/core/matmul.hpp"
#include "core/arithmetic.hpp"

namespace ck::gpu {

CK_INLINE constexpr long_index_t at_most(long_index_t value, long_index_t limit) {
    return value < limit ? value : limit;
}

/// How many of `count` indices from `first` lie below `end`.
CK_INLINE constexpr int count_below(long_index_t end, long_index_t first, int count) {
    return first < end ? static_cast<int>(at_most(end - first, count)) : 0;
}

/// A block of `threads` makes m x n sums, k deep at each step.
struct Tile {
    int element_bytes;  ///< Of A and B.
    int m;
    int n;
    int k;
    int threads;
    /// How many blocks a compute unit is to hold. On AMD it bounds their registers.
    int resident_blocks;
    /// How many steps' operands LDS holds.
    int stages;
    /// If not 0, it replaces `resident_blocks` on sm_90, and bounds the registers there.
    int sm90_blocks = 0;

    CK_INLINE constexpr int stage_bytes() const { return (m + n) * k * element_bytes; }
    CK_INLINE constexpr int lds_bytes() const { return stages * stage_bytes(); }
    CK_INLINE constexpr int sum_bytes() const { return element_bytes == 8 ? 8 : 4; }
    CK_INLINE constexpr bool is_skinny() const { return m < n; }
    /// For a batch of many small matrices.
    CK_INLINE constexpr bool is_tiny() const { return threads <= 64; }

    /// Whether its direct copies of chunks check their bounds. The slow products of f32 and f64
    /// leave time for that, but on an H100 it would cost the largest tile 4%.
    CK_INLINE constexpr bool checks_chunks() const {
        return element_bytes >= 4 && stages > 2 && m < 128;
    }

    /// Whether single elements also lie in LDS as they do in memory, for three more loops.
    CK_INLINE constexpr bool keeps_any_layout() const { return checks_chunks() && m == 64; }

    /// The part of one wave. The squarer it is, the less the wave reads from LDS.
    CK_INLINE constexpr Tile of_wave(int lanes) const {
        Tile part = *this;
        for (; part.threads > lanes; part.threads /= 2) (part.m > part.n ? part.m : part.n) /= 2;
        return part;
    }
};

/// A range of steps along k.
struct Steps {
    int first;
    int end;

    CK_INLINE constexpr int count() const { return end - first; }
};

struct Division {
    int quotient;
    int remainder;
};

CK_INLINE constexpr Division divide(int dividend, const Divisor& divisor) {
    const int quotient = divisor.quotient(dividend);
    return {quotient, dividend - quotient * divisor.value()};
}

/// In tiles, which fit in fewer registers than rows and columns do.
struct TileIndex {
    int m;
    int n;
    int split;
    int place;  ///< In the batch.
};

/// Gives blocks their tiles so that those which share an L2 cache share operands too.
class TileOrder {
  public:
    static constexpr int kMaxBlocks = std::numeric_limits<int>::max();

    struct Counts {
        int tiles_m;
        int tiles_n;
        int splits;
        core::BatchIndex batch;
        int chiplets;
    };

    TileOrder() = default;
    explicit TileOrder(const Counts& counts)
        : batch_count_(static_cast<int>(counts.batch.outer * counts.batch.inner)),
          full_bands_(counts.tiles_m / kBandRows),
          inner_batch_(static_cast<int>(counts.batch.inner)),
          splits_(counts.splits),
          tiles_(counts.tiles_m * counts.tiles_n),
          band_tiles_(kBandRows * counts.tiles_n),
          last_band_rows_(std::max(counts.tiles_m % kBandRows, 1)),
          chiplets_(counts.chiplets),
          share_(divide(blocks(), chiplets_)) {}

    CK_INLINE int splits() const { return splits_.value(); }
    CK_INLINE int batch_count() const { return batch_count_; }
    CK_INLINE int blocks() const { return tiles_.value() * splits() * batch_count_; }

    /// Tiles are ranked down the columns of a band of rows, so that neighbours in rank make a
    /// patch that is nearly square.
    CK_INLINE TileIndex tile_of(int block) const {
        const auto [layer, in_layer] = divide(rank_of(block), tiles_);
        const auto [place, split] = divide(layer, splits_);
        const auto [band, in_band] = divide(in_layer, band_tiles_);
        const auto [column, row] = band < full_bands_
                                       ? Division{in_band / kBandRows, in_band % kBandRows}
                                       : divide(in_band, last_band_rows_);
        return {.m = band * kBandRows + row, .n = column, .split = split, .place = place};
    }

    CK_INLINE core::BatchIndex batch_index(int place) const {
        const auto [outer, inner] = divide(place, inner_batch_);
        return {static_cast<std::uint32_t>(outer), static_cast<std::uint32_t>(inner)};
    }

  private:
    static constexpr int kBandRows = 8;

    /// The hardware deals blocks to the chiplets in turn. Each chiplet gets consecutive ranks.
    CK_INLINE int rank_of(int block) const {
        const auto [turn, chiplet] = divide(block, chiplets_);
        const int longer_shares = chiplet < share_.remainder ? chiplet : share_.remainder;
        return chiplet * share_.quotient + longer_shares + turn;
    }

    int batch_count_ = 0;
    int full_bands_ = 0;
    Divisor inner_batch_;
    Divisor splits_;
    Divisor tiles_;
    Divisor band_tiles_;
    Divisor last_band_rows_;
    Divisor chiplets_;
    Division share_{};
};

}  // namespace ck::gpu
