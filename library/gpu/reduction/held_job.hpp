// What every held kernel is told.
#pragma once

#include "gpu/reduction/row_layout.hpp"
#include "gpu/reduction/teams.hpp"

namespace ck::gpu {

/// That a thread holds of a row's body.
inline constexpr int kHeldValues = 32;

/// In threads.
inline constexpr int kLargestBlock = 1024;
inline constexpr int kLargestTeam = 8 * kLargestBlock;
/// A cluster of more blocks than this takes longer to start and to meet.
inline constexpr int kFullClusterBlocks = 8;

struct HeldJob {
    Teams teams;
    int rows;
    int length;
    /// What a team holds of a row at once. Only a fold without indices may have longer rows.
    int held_length;
    Divisor inner_rows;
    unsigned alignment_mask;
    /// Those that start before the previous kernel has ended.
    int early_blocks;
    /// Each block prefetches for the one this far ahead, so memory is busy while blocks compute.
    int blocks_ahead;
    RowTensor x;
    RowTensor y;
    /// Added to a normalisation's x, or else to the result. It may be null.
    RowTensor addend;
    float addend_weight;
};

}  // namespace ck::gpu
