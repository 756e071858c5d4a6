// Packing: a block of A, B or a D becomes panels of sums. The guard below lets this file in once
// for each instruction set.
#if defined(CK_CPU_MATMUL_WIDEN_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CK_CPU_MATMUL_WIDEN_SIMD_HPP
#undef CK_CPU_MATMUL_WIDEN_SIMD_HPP
#else
#define CK_CPU_MATMUL_WIDEN_SIMD_HPP
#endif

#include "cpu/cache.hpp"
#include "cpu/matmul/routines.hpp"
#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// Which neighbours share a lane.
enum class Pairs : std::uint8_t { None, InALine, OfLines };

/// Reads a block as lines of lanes. Its lines are the block's rows.
template <class T, Pairs kPairs>
class Reader {
  public:
    using Sum = std::conditional_t<kPairs == Pairs::None, SumOf<T>, Integer>;

    HWY_INLINE Reader(const core::InputMatrix& matrix, const Block& block)
        : corner_(corner_of<const T>(matrix, block)), rows_(block.rows), columns_(block.columns) {}

    HWY_INLINE int lines() const { return ceil_div(rows_, kRows); }
    HWY_INLINE int length() const { return ceil_div(columns_, kColumns); }

    /// Whether `whole` can read at `lane` in every line before `end`.
    HWY_INLINE bool is_whole(int end, int lane) const {
        return end * kRows <= rows_ && (lane + kLanes<Sum>)*kColumns <= columns_ &&
               corner_.column_stride == 1;
    }

    HWY_INLINE Vector<Sum> whole(int line, int lane) const {
        return read(row(line) + lane * kColumns, 1, kRows, kLanes<Sum> * kColumns);
    }

    /// Has zeros past the block's edge.
    HWY_INLINE Vector<Sum> part(int line, int lane) const {
        const int column = lane * kColumns;
        return read(row(line) + column * corner_.column_stride, corner_.column_stride,
                    rows_ - line * kRows, columns_ - column);
    }

    HWY_INLINE void prefetch(int line, int lane, int lanes) const {
        cpu::prefetch(Lines<const T>{row(line) + lane * kColumns, corner_.row_stride}, kRows,
                      lanes * kColumns);
    }

  private:
    /// The elements in a lane.
    static constexpr int kRows = kPairs == Pairs::OfLines ? 2 : 1;
    static constexpr int kColumns = kPairs == Pairs::InALine ? 2 : 1;

    HWY_INLINE const T* row(int line) const {
        return corner_.data + corner_.offset(line * kRows, 0);
    }

    HWY_INLINE Vector<Sum> read(const T* from, long_index_t stride, int rows, int columns) const {
        if constexpr (kPairs == Pairs::None) {
            return load(from, stride, columns);
        } else if constexpr (kPairs == Pairs::InALine) {
#if HWY_TARGET != HWY_SCALAR
            const hn::Rebind<T, Tag<std::int16_t>> bytes;
            const bool is_full = columns >= 2 * kLanes<Sum>;
            if (stride == 1 && (is_full || kHasMaskedMemory)) {
                const auto elements = is_full
                                          ? hn::LoadU(bytes, from)
                                          : hn::MaskedLoad(hn::FirstN(bytes, columns), bytes, from);
                return hn::BitCast(Tag<Sum>(), hn::PromoteTo(Tag<std::int16_t>(), elements));
            }
#endif
            return pair(load_integers(from, 2 * stride, ceil_div(columns, 2)),
                        load_integers(from + stride, 2 * stride, columns / 2));
        } else {
            return pair(load_integers(from, stride, columns),
                        load_integers(from + corner_.row_stride, stride, rows > 1 ? columns : 0));
        }
    }

    static HWY_INLINE Vector<Sum> pair(Vector<Sum> first, Vector<Sum> second) {
        return hn::Or(hn::And(first, hn::Set(Tag<Sum>(), 0xFFFF)), hn::ShiftLeft<16>(second));
    }

    core::Matrix<const T*> corner_;
    int rows_;
    int columns_;
};

/// Lines become rows. Takes a few at a time, and asks for as many more while it does, further
/// on if they are short.
template <class Reader, class Sum>
HWY_NOINLINE void copy_lines(const Reader reader, Panels<Sum> panels) {
    constexpr int kLinesAtOnce = 6;
    constexpr int kLeadVectors = 8;
    const int lead =
        kLinesAtOnce * ceil_div(kLeadVectors * kLanes<Sum>, std::max(reader.length(), 1));
    // Working out a band's addresses would take longer than copying lines of one vector.
    if (reader.length() == kLanes<Sum> && reader.is_whole(reader.lines(), 0)) {
        for (int line = 0; line < reader.lines(); ++line) {
            reader.prefetch(line + lead, 0, 1);
            store(reader.whole(line, 0), panels.first[line]);
        }
        return;
    }
    for (int line = 0; line < reader.lines(); line += kLinesAtOnce) {
        const int count = std::min(kLinesAtOnce, reader.lines() - line);
        Lines<Sum> panel = panels.first.from(line, 0);
        for (int lane = 0, column = 0; lane < reader.length(); lane += kLanes<Sum>) {
            if (reader.is_whole(line + kLinesAtOnce, lane)) {
                CK_UNROLL_FULLY
                for (int i = 0; i < kLinesAtOnce; ++i) {
                    reader.prefetch(line + lead + i, lane, 1);
                    store(reader.whole(line + i, lane), panel[i] + column);
                }
            } else {
                CK_KEEP_LOOP
                for (int i = 0; i < count; ++i) {
                    reader.prefetch(line + lead + i,
                                    std::min(lane + kLanes<Sum>, reader.length()) - 1, 1);
                    store(reader.part(line + i, lane), panel[i] + column);
                }
            }
            column += kLanes<Sum>;
            if (column == panels.width) {
                column = 0;
                panel.data += panels.stride;
            }
        }
    }
}

template <class Sum>
HWY_NOINLINE void store_transposed(Vector<Sum> (&square)[kLanes<Sum>], int rows, Lines<Sum> to) {
    transpose<Sum>(square);
    for (int i = 0; i < std::min(kLanes<Sum>, rows); ++i) store(square[i], to[i]);
}

/// Turns up to one vector's worth of lines, from `line` on, into as many lanes of each row.
template <class Reader, class Sum>
HWY_INLINE void turn_band(const Reader& reader, int line, Lines<Sum> to) {
    constexpr int kSide = kLanes<Sum>;
    for (int lane = 0; lane < reader.length(); lane += kSide) {
        if (reader.is_whole(line + kSide, lane)) {
            Vector<Sum> square[kSide];
            CK_UNROLL_FULLY
            for (int i = 0; i < kSide; ++i) square[i] = reader.whole(line + i, lane);
            transpose<Sum>(square);
            CK_UNROLL_FULLY
            for (int i = 0; i < kSide; ++i) store(square[i], to[lane + i]);
        } else {
            Vector<Sum> edge[kSide];
            CK_KEEP_LOOP
            for (int i = 0; i < kSide; ++i) {
                edge[i] =
                    line + i < reader.lines() ? reader.part(line + i, lane) : hn::Zero(Tag<Sum>());
            }
            store_transposed(edge, reader.length() - lane, to.from(lane, 0));
        }
    }
}

/// Lines become columns.
template <class Reader, class Sum>
HWY_NOINLINE void turn_lines(const Reader reader, Panels<Sum> panels) {
    for (int line = 0; line < reader.lines(); line += kLanes<Sum>) {
        const int end = std::min(line + 2 * kLanes<Sum>, reader.lines());
        for (int next = line + kLanes<Sum>; next < end; ++next) {
            reader.prefetch(next, 0, reader.length());
        }
        turn_band(reader, line, panels[line / panels.width].from(0, line % panels.width));
    }
}

template <class Sum>
void widen(const Input& input, const Block& block, const Panels<Sum>& panels) {
    const core::InputMatrix& matrix = input.matrix;
    // Rows that repeat one element are quicker copied.
    const bool turns = is_column_major(matrix) && (matrix.column_stride > 0 || block.columns == 1);
    const auto widen_with = [&]<class T, Pairs kPairs = Pairs::None>() HWY_ATTR {
        turns ? turn_lines(Reader<T, kPairs>(matrix.transposed(), block.transposed()), panels)
              : copy_lines(Reader<T, kPairs>(matrix, block), panels);
    };
    if constexpr (is_same_v<Sum, float>) {
        with_one_of<half_t, bhalf_t, float, std::int8_t, std::int32_t, f8_ocp_t, bf8_ocp_t,
                    f8_fnuz_t, bf8_fnuz_t>(input.type, widen_with);
    } else if constexpr (is_same_v<Sum, double>) {
        widen_with.template operator()<double>();
    } else if (input.has_k_along_rows != turns) {
        widen_with.template operator()<std::int8_t, Pairs::InALine>();
    } else {
        widen_with.template operator()<std::int8_t, Pairs::OfLines>();
    }
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
