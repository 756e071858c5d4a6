// The work of one thread on a reduction, in the chosen instruction set.
#pragma once

#include "core/reduction/stages.hpp"

namespace ck::cpu {

/// Up to this length a row is one piece, and so is converted only once.
inline constexpr int kLongestWholeRow = 8192;
/// The run lengths of the other walks. A few such pieces of f32 stay in the first cache.
inline constexpr int kRowPieceLength = 2048;
inline constexpr int kStreamPieceLength = 1024;
/// The states that share a row's elements, in a walk that goes along.
inline constexpr int kLanesAlong = 64;

/// Short rows that follow each other share a piece, and add up their lanes together.
inline constexpr int kMostRowsInPiece = 8;

/// The indices from `first` up to `end`.
struct Range {
    long_index_t first;
    long_index_t end;
};

struct StreamJob {
    const core::Reduction& problem;
    core::ReductionJob job;
    core::Stage stage;
    int splits;
    std::byte* workspace;
    int rows_in_piece;
};

struct ReductionRoutines {
    /// For softmax or normalisation, with a walk that goes along.
    void (*map_rows)(const core::ReductionJob& job, int rows_in_piece, Range rows);
    /// A part is one split of one slot.
    void (*stream)(const StreamJob& job, Range parts);
    void (*combine)(const StreamJob& job, Range rows);
};

const ReductionRoutines& reduction_routines();

}  // namespace ck::cpu
