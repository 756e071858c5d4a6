// The inner loops, which are compiled once for each instruction set. The kernels around them are
// plain C++, and reach them through this table.
#pragma once

#include "ck/core/matmul.hpp"

namespace ck::cpu {

/// The type in which products of `T` are formed and added.
template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, double>, double, float>;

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
};

/// The part of `matrix` that begins with `block`, now with its element type.
template <class T, class Pointer>
CK_INLINE core::Matrix<T*> corner_of(const core::Matrix<Pointer>& matrix, const Block& block) {
    return {static_cast<T*>(matrix.data) + matrix.offset(block.row, block.column),
            matrix.row_stride, matrix.column_stride};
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
};

/// A matrix cut into row-major panels of `width` columns, which start `stride` elements apart.
template <class Sum>
struct Panels {
    Sum* data;
    int width;
    long_index_t stride;
};

/// sums = a b, or sums += a b. The rows of `a` and `sums` are padded to whole vectors.
template <class Sum, class B>
struct Product {
    Lines<Sum> a;
    Lines<const B> b;
    Lines<Sum> sums;
    int rows;
    int columns;
    int depth;
    bool accumulate;
};

template <class T>
struct Routines {
    using Sum = SumOf<T>;

    int lanes;
    /// The sums that stay in registers.
    int tile_rows;
    int tile_columns;

    /// Copies a block of any strides, and pads its rows to whole vectors with zeros.
    void (*widen)(const core::InputMatrix& matrix, const Block& block, const Panels<Sum>& panels);
    /// `b` is one panel, at most `tile_columns` wide.
    void (*multiply_panel)(const Product<Sum, Sum>& product);
    /// The lines of `b` are its rows.
    void (*multiply_rows)(const Product<Sum, T>& product);
    /// The lines of `b` are its columns.
    void (*multiply_columns)(const Product<Sum, T>& product);
    /// Runs the epilogue on the sums of a block, and writes that block of E.
    void (*finish)(const core::Matmul& problem, const Block& block, Lines<Sum> sums);
};

/// The routines of every element type that is built.
using RoutineTable = decltype(std::tuple_cat(
#ifdef CK_ENABLE_FP16
    std::tuple<Routines<half_t>>(),
#endif
#ifdef CK_ENABLE_BF16
    std::tuple<Routines<bhalf_t>>(),
#endif
    std::tuple<>()));

/// For the instruction set that the environment's CK_CPU_TARGET names, or else the widest that this
/// processor has. Throws `std::invalid_argument` if no set of that name is built, and
/// `std::runtime_error` if the processor lacks it.
RoutineTable chosen_routines();

}  // namespace ck::cpu
