// Packing: a block of A or B becomes panels of sums. Included once for each instruction set.
#include "cpu/simd/vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// Each round moves one bit of a lane's index into its vector's index.
template <class Sum>
HWY_INLINE void transpose(Vector<Sum> (&square)[kLanes<Sum>]) {
    constexpr int kHalf = kLanes<Sum> / 2;
    CK_UNROLL_FULLY
    for (int bit = 1; bit < kLanes<Sum>; bit *= 2) {
        Vector<Sum> next[kLanes<Sum>];
        CK_UNROLL_FULLY
        for (int i = 0; i < kHalf; ++i) {
            next[i] = even_lanes<Sum>(square[2 * i], square[2 * i + 1]);
            next[kHalf + i] = odd_lanes<Sum>(square[2 * i], square[2 * i + 1]);
        }
        CK_UNROLL_FULLY
        for (int i = 0; i < kLanes<Sum>; ++i) square[i] = next[i];
    }
}

template <class T, class Sum = SumOf<T>>
void widen_by_rows(core::Matrix<const T*> source, int rows, int columns, Panels<Sum> panels) {
    for (int row = 0; row < rows; ++row) {
        Sum* to = panels.data + long_index_t{row} * panels.width;
        for (int first = 0; first < columns; first += panels.width, to += panels.stride) {
            const int count = std::min(panels.width, columns - first);
            for (int i = 0; i < count; i += kLanes<Sum>) {
                const T* from = source.data + source.offset(row, first + i);
                store(load(from, source.column_stride, count - i), to + i);
            }
        }
    }
}

/// Turns up to one vector's worth of columns into as many lanes of `rows` rows.
template <class T, class Sum = SumOf<T>>
void widen_columns(Lines<const T> from, int rows, int columns, Lines<Sum> to) {
    constexpr int kSide = kLanes<Sum>;
    for (int row = 0; row < rows; row += kSide) {
        Vector<Sum> square[kSide];
        if (rows - row >= kSide && columns >= kSide) {
            CK_UNROLL_FULLY
            for (int i = 0; i < kSide; ++i) square[i] = load(from[i] + row);
            transpose<Sum>(square);
            CK_UNROLL_FULLY
            for (int i = 0; i < kSide; ++i) store(square[i], to[row + i]);
        } else {
            Vector<Sum> edge[kSide];
            for (int i = 0; i < kSide; ++i) {
                edge[i] = i < columns ? load(from[i] + row, 1, rows - row) : hn::Zero(Tag<Sum>());
            }
            transpose<Sum>(edge);
            for (int i = 0; i < std::min(kSide, rows - row); ++i) store(edge[i], to[row + i]);
        }
    }
}

template <class T, class Sum = SumOf<T>>
void widen(const core::InputMatrix& matrix, const Block& block, const Panels<Sum>& panels) {
    const T* first = static_cast<const T*>(matrix.data) + matrix.offset(block.row, block.column);
    if (matrix.row_stride != 1 || matrix.column_stride == 1) {
        widen_by_rows<T>({first, matrix.row_stride, matrix.column_stride}, block.rows,
                         block.columns, panels);
        return;
    }
    const Lines<const T> columns{first, matrix.column_stride};
    for (int column = 0; column < block.columns; column += kLanes<Sum>) {
        Sum* to = panels.data + column / panels.width * panels.stride + column % panels.width;
        widen_columns<T>(columns.from(column, 0), block.rows, block.columns - column,
                         {to, panels.width});
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
