// How a matrix product is divided among blocks and waves.
#pragma once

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
    int m;
    int n;
    int k;
    int threads;
    /// How many blocks a compute unit is to hold. It bounds their registers.
    int resident_blocks;
    /// How many steps' operands LDS holds.
    int stages = 2;

    CK_INLINE constexpr int stage_bytes() const { return (m + n) * k * 2; }
    CK_INLINE constexpr int lds_bytes() const { return stages * stage_bytes(); }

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

/// In tiles, which fit in fewer registers than rows and columns do.
struct TileIndex {
    int m;
    int n;
    int split;
};

/// Gives blocks their tiles so that those which share an L2 cache share operands too.
struct TileOrder {
    long_index_t tiles_m;
    long_index_t tiles_n;
    int splits;
    int chiplets;

    CK_INLINE long_index_t blocks() const { return tiles_m * tiles_n * splits; }

    /// Tiles are ranked down the columns of a band of rows, so that neighbours in rank make a
    /// patch that is nearly square.
    CK_INLINE TileIndex tile_of(long_index_t block) const {
        constexpr int kBandRows = 8;
        const long_index_t rank = rank_of(block);
        const long_index_t split = rank / (tiles_m * tiles_n);
        const long_index_t in_split = rank - split * (tiles_m * tiles_n);
        const long_index_t first_row = in_split / (kBandRows * tiles_n) * kBandRows;
        const long_index_t in_band = in_split - first_row * tiles_n;
        const long_index_t rows = at_most(tiles_m - first_row, kBandRows);
        return {.m = static_cast<int>(first_row + in_band % rows),
                .n = static_cast<int>(in_band / rows),
                .split = static_cast<int>(split)};
    }

    /// The hardware deals blocks to the chiplets in turn. Each chiplet gets consecutive ranks.
    CK_INLINE long_index_t rank_of(long_index_t block) const {
        const long_index_t chiplet = block % chiplets;
        const long_index_t longer_shares = at_most(blocks() % chiplets, chiplet);
        return chiplet * (blocks() / chiplets) + longer_shares + block / chiplets;
    }
};

}  // namespace ck::gpu
