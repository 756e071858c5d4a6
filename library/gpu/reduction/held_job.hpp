// What every held kernel is told.
#pragma once

#include "gpu/reduction/teams.hpp"

namespace ck::gpu {

/// That a thread holds of a row's body.
inline constexpr int kHeldValues = 32;

/// In threads.
inline constexpr int kLargestBlock = 1024;
inline constexpr int kLargestTeam = 8 * kLargestBlock;
/// A cluster of more blocks than this takes longer to start and to meet.
inline constexpr int kFullClusterBlocks = 8;

/// A row's indices along the two kept axes.
struct RowIndex {
    std::uint32_t outer;
    std::uint32_t inner;
};

/// Rows are numbered along the inner axis first.
CK_INLINE RowIndex index_of(const Divisor& inner_rows, int row) {
    const int inner = inner_rows.take_digit(row);
    return {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(inner)};
}

/// A tensor whose rows are contiguous.
struct RowTensor {
    void* data;
    std::uint32_t outer_stride;
    std::uint32_t inner_stride;

    /// The row's first element, as the bits of a `T` of 16 or 32 of them.
    template <class T,
              class Bits = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>
    CK_INLINE Bits* at(RowIndex row) const {
        return static_cast<Bits*>(data) +
               (std::uint64_t{row.outer} * outer_stride + std::uint64_t{row.inner} * inner_stride);
    }
};

struct HeldJob {
    Teams teams;
    int rows;
    int length;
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
