// Rows that lie along two kept axes at most, as every kernel but the streamed ones needs them.
#pragma once

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/reduction/problem.hpp"

namespace ck::gpu {

/// Then blocks can be counted in 32 bits.
inline constexpr int kMostNumberedRows = 1 << 27;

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

RowTensor row_tensor(const core::Reduction& problem, int tensor);
Divisor inner_rows_of(const core::Reduction& problem);

/// Whether they all fit in 32 bits.
bool has_short_strides(const core::Reduction& problem);
/// Whether there is no D, or one of x's type.
bool has_at_most_an_addend(const core::Reduction::Types& types);
/// Unless it is nothing, or the addition of a D.
core::Fault bad_prologue(const core::Epilogue& before);
/// Unless a softmax leaves y's old values unread.
core::Fault bad_softmax_beta(const core::Reduction& problem);

}  // namespace ck::gpu
