// How a thread moves a run: a few evenly spaced elements of a tensor.
#pragma once

#include "ck/core/matmul.hpp"
#include "core/arithmetic.hpp"
#include "gpu/chip/figures.hpp"

namespace ck::gpu {

/// Of the runs of E and the Ds.
inline constexpr int kRunLength = 8;

enum class Access : std::uint8_t {
    Wide,      ///< Up to 16 bytes at a time.
    Words,     ///< Four bytes at a time.
    Elements,  ///< One by one, with any stride.
};

/// For runs of `run_bytes` along the rows, which start at multiples of their length. See
/// `Figures::wide_alignment`.
template <class Pointer>
Access access_to(const core::Matrix<Pointer>& matrix, int element_bytes, int run_bytes,
                 int wide_alignment) {
    if (matrix.column_stride != 1) return Access::Elements;
    const auto strides = matrix.row_stride | matrix.batch_stride.outer | matrix.batch_stride.inner;
    const auto is_aligned_to = [&](int bytes) {
        return is_aligned(matrix.data, bytes) && strides % ceil_div(bytes, element_bytes) == 0;
    };
    if (is_aligned_to(std::min(run_bytes, wide_alignment))) return Access::Wide;
    return is_aligned_to(4) ? Access::Words : Access::Elements;
}

template <class Pointer>
Access access_to(const core::Matrix<Pointer>& matrix, int element_bytes, int run_bytes,
                 const Figures& chip) {
    return access_to(matrix, element_bytes, run_bytes, chip.wide_alignment);
}

}  // namespace ck::gpu
