// The types that kernels compute in, and parts of matrices in memory.
#pragma once

#include "ck/core/matmul.hpp"

namespace ck::cpu {

/// The bits of an i32 sum, which wraps. A packed factor has two i16s in one, from neighbouring
/// places along K.
using Integer = std::uint32_t;

/// What `T` is widened to. Only a product of two i8s is not, but summed as an `Integer`.
template <class T>
using SumOf = std::conditional_t<is_same_v<T, double> || is_same_v<T, Integer>, T, float>;

/// A rectangle of a matrix.
struct Block {
    long_index_t row;
    long_index_t column;
    int rows;
    int columns;

    /// What is left after skipping some rows and columns.
    CK_INLINE Block from(int down, int across) const {
        return {row + down, column + across, rows - down, columns - across};
    }
    CK_INLINE Block first(int most_rows, int most_columns) const {
        return {row, column, std::min(rows, most_rows), std::min(columns, most_columns)};
    }
    CK_INLINE Block transposed() const { return {column, row, columns, rows}; }
};

CK_INLINE bool is_column_major(const core::InputMatrix& matrix) {
    return matrix.row_stride == 1 && matrix.column_stride != 1;
}

/// The part of `matrix` that begins with `block`, now with its element type.
template <class T, class Pointer>
CK_INLINE core::Matrix<T*> corner_of(const core::Matrix<Pointer>& matrix, const Block& block) {
    return {static_cast<T*>(matrix.data) + matrix.offset(block.row, block.column),
            matrix.row_stride, matrix.column_stride};
}

/// Where `block` begins.
template <class Pointer>
CK_INLINE const std::byte* address_of(core::ElementType type, const core::Matrix<Pointer>& matrix,
                                      const Block& block) {
    return static_cast<const std::byte*>(matrix.data) +
           matrix.offset(block.row, block.column) * core::facts_of(type).bytes;
}

/// Contiguous runs of elements, `stride` apart.
template <class T>
struct Lines {
    T* data;
    long_index_t stride;

    CK_INLINE T* operator[](long_index_t line) const { return data + line * stride; }
    CK_INLINE Lines from(long_index_t line, long_index_t element) const {
        return {(*this)[line] + element, stride};
    }
    CK_INLINE operator Lines<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {data, stride};
    }
};

template <class T>
CK_INLINE Lines<const T> typed(Lines<const void> lines) {
    return {static_cast<const T*>(lines.data), lines.stride};
}

/// The rows of `matrix`, which are contiguous, from the corner of `block` on.
template <class T, class Pointer>
CK_INLINE Lines<T> lines_of(const core::Matrix<Pointer>& matrix, const Block& block) {
    return {corner_of<T>(matrix, block).data, matrix.row_stride};
}

}  // namespace ck::cpu
