// A streamed reduction that is split runs in stages, which meet in the workspace:
//
//   gather    each part of a slot's steps leaves a state for each of its columns
//   combine   merges a row's states in a fixed order, and writes the results for that row
//   map       if the rows are mapped, reads x again and writes y
//
// One that is not split does all of that at once, for each slot.
#pragma once

#include "core/arithmetic.hpp"
#include "core/reduction/problem.hpp"
#include "core/reduction/walk.hpp"

namespace ck::core {

enum class Stage : std::uint8_t { Whole, Gather, Map };

/// No lane adds more values than this, one after another, so an f32 sum keeps its precision.
inline constexpr int kMostStepsInLane = 4096;
inline constexpr int kMostSplits = 1 << 21;

template <class State>
struct Partials {
    Partials(const Reduction& problem, const Walk& walk, int parts, std::byte* workspace)
        : Partials(row_count(problem), walk.columns_in_row(), parts, workspace) {}
    Partials(long_index_t row_count, long_index_t columns_in_row, int parts, std::byte* workspace)
        : rows(row_count),
          in_row(columns_in_row * parts),
          splits(parts),
          totals(reinterpret_cast<State*>(workspace)) {}

    std::size_t bytes() const { return rows * (1 + in_row) * sizeof(State); }

    /// A row's `in_row` states lie together.
    CK_INLINE State* of_row(long_index_t row) const { return totals + rows + row * in_row; }
    CK_INLINE State* of_column(long_index_t column_number, long_index_t split) const {
        return totals + rows + column_number * splits + split;
    }

    long_index_t rows;
    long_index_t in_row;
    int splits;
    /// One for each row, which the last stage reads.
    State* totals;
};

/// The refusal of a kernel that does not split rows.
inline Refusal too_long_for_one_pass(const Reduction& problem) {
    return {"a row has " + std::to_string(row_length(problem)) +
            " elements, which is too many for this kernel to add up without splitting it"};
}

}  // namespace ck::core
