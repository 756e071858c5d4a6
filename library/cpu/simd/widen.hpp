// Packing: a block of A or B becomes panels of sums. Included once for each instruction set.
#include "cpu/cache.hpp"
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

/// Takes a few rows at a time, and asks for as many more while it does.
template <class T, class Sum = SumOf<T>>
void widen_by_rows(core::Matrix<const T*> source, int rows, int columns, Panels<Sum> panels) {
    constexpr int kRowsAtOnce = 6;
    for (int row = 0; row < rows; row += kRowsAtOnce) {
        const int count = std::min(kRowsAtOnce, rows - row);
        Lines<Sum> panel = Lines<Sum>{panels.data, panels.width}.from(row, 0);
        for (int column = 0, lane = 0; column < columns; column += kLanes<Sum>) {
            const Lines<const T> from{source.data + source.offset(row, column), source.row_stride};
            if (count == kRowsAtOnce && source.column_stride == 1 &&
                columns - column >= kLanes<Sum>) {
                CK_UNROLL_FULLY
                for (int i = 0; i < kRowsAtOnce; ++i) {
                    prefetch(from[kRowsAtOnce + i], 1);
                    store(load(from[i]), panel[i] + lane);
                }
            } else {
                for (int i = 0; i < count; ++i) {
                    store(load(from[i], source.column_stride, columns - column), panel[i] + lane);
                }
            }
            lane += kLanes<Sum>;
            if (lane == panels.width) {
                lane = 0;
                panel.data += panels.stride;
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
    const auto source = corner_of<const T>(matrix, block);
    if (source.row_stride != 1 || source.column_stride == 1) {
        widen_by_rows(source, block.rows, block.columns, panels);
        return;
    }
    const Lines<const T> columns{source.data, source.column_stride};
    for (int column = 0; column < block.columns; column += kLanes<Sum>) {
        const int next = column + kLanes<Sum>;
        prefetch(columns.from(next, 0), std::min(kLanes<Sum>, block.columns - next), block.rows);
        Sum* to = panels.data + column / panels.width * panels.stride + column % panels.width;
        widen_columns<T>(columns.from(column, 0), block.rows, block.columns - column,
                         {to, panels.width});
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
