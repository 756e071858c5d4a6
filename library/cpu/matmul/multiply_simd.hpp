// The micro-kernels. Included once for each instruction set.
//
// A sum's order of additions depends on the depth alone, not on its place in a tile or on the
// tile's size.
#include "cpu/matmul/forecast.hpp"
#include "cpu/matmul/plain_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// Calls `body.operator()<n>()`, where n is the lesser of `count` and `kMost`.
template <int kMost, class Body>
HWY_INLINE void with_constant(int count, const Body& body) {
    if constexpr (kMost > 1) {
        if (count < kMost) return with_constant<kMost - 1>(count, body);
    }
    body.template operator()<kMost>();
}

/// total + a b. Each lane of an integer factor is a pair, and adds two products.
template <class Sum>
HWY_INLINE Vector<Sum> multiply_add(Vector<Sum> a, Vector<Sum> b, Vector<Sum> total) {
    if constexpr (is_same_v<Sum, Integer>) {
        const Tag<std::int32_t> words;
#if HWY_TARGET == HWY_SCALAR
        const auto high = [&](Vector<Sum> pair) {
            return hn::ShiftRight<16>(hn::BitCast(words, pair));
        };
        const Words products =
            hn::Add(hn::Mul(high(a), high(b)),
                    hn::Mul(high(hn::ShiftLeft<16>(a)), high(hn::ShiftLeft<16>(b))));
#else
        const Tag<std::int16_t> halves;
        Words rest = hn::Zero(words);
        const Words first = hn::ReorderWidenMulAccumulate(
            words, hn::BitCast(halves, a), hn::BitCast(halves, b), hn::Zero(words), rest);
        const Words products = hn::RearrangeToOddPlusEven(first, rest);
#endif
        return hn::Add(total, hn::BitCast(Tag<Sum>(), products));
    } else {
        return hn::MulAdd(a, b, total);
    }
}

/// Where a tile finds the rows of `b`.
enum class Source : std::uint8_t {
    Packed,    ///< In the cache, and padded to whole vectors. It asks ahead for rows of `a`.
    Streamed,  ///< In memory, so it asks ahead for rows of `b`.
    Ragged,    ///< In memory, and they may end inside the tile's one vector.
};

/// Sums in registers. Its `Rows` are `Lines`, or an array of addresses.
template <int kRows, int kVectors, class Sum>
class Tile {
  public:
    HWY_INLINE Tile() {
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) {
            CK_UNROLL_FULLY
            for (int v = 0; v < kVectors; ++v) totals_[r][v] = hn::Zero(Tag<Sum>());
        }
    }

    /// Adds an outer product: a row of B in vectors, times each element of column `k` of `a`.
    template <class Rows, class LoadB>
    HWY_INLINE void add(const Rows& a, long_index_t k, const LoadB& load_b) {
        Vector<Sum> b_row[kVectors];
        CK_UNROLL_FULLY
        for (int v = 0; v < kVectors; ++v) b_row[v] = load_b(v * kLanes<Sum>);
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) {
            const Vector<Sum> a_element = hn::Set(Tag<Sum>(), a[r][k]);
            CK_UNROLL_FULLY
            for (int v = 0; v < kVectors; ++v) {
                totals_[r][v] = multiply_add<Sum>(a_element, b_row[v], totals_[r][v]);
            }
        }
    }

    /// Adds `columns` of `sums` if it is to `accumulate`, and then replaces them. With an `ending`
    /// it writes E instead, in which row r is `row_of(r)` further down.
    template <class Rows, class RowOf = std::identity>
    HWY_INLINE void write(const Rows& sums, bool accumulate, int columns = kVectors * kLanes<Sum>,
                          const Ending& ending = {}, const RowOf& row_of = {}) {
        const int count = columns - (kVectors - 1) * kLanes<Sum>;
        if (accumulate) {
            CK_UNROLL_FULLY
            for (int r = 0; r < kRows; ++r) {
                CK_UNROLL_FULLY
                for (int v = 0; v < kVectors; ++v)
                    totals_[r][v] = hn::Add(totals_[r][v], load(sums[r] + v * kLanes<Sum>, 1,
                                                                lanes_of<Sum, kVectors>(v, count)));
            }
        }
        if constexpr (is_same_v<Sum, float>) {
            if (ending.problem != nullptr) {
                long_index_t rows[kRows];
                CK_UNROLL_FULLY
                for (int r = 0; r < kRows; ++r) rows[r] = ending.row + row_of(r);
                // With a constant count, the steps have no branches to keep sums out of registers.
                if (count >= kLanes<Sum>)
                    return finish_vectors<Sum>(totals_, *ending.problem, rows, ending.column);
                return finish_vectors<Sum>(totals_, *ending.problem, rows, ending.column, count);
            }
        }
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) {
            Sum* row = sums[r];
            CK_UNROLL_FULLY
            for (int v = 0; v < kVectors; ++v)
                store(totals_[r][v], row + v * kLanes<Sum>, 1, lanes_of<Sum, kVectors>(v, count));
        }
    }

  private:
    Vector<Sum> totals_[kRows][kVectors];
};

/// A tile as a sum of outer products. A streamed one asks for `rows_ahead` rows of `ahead`.
template <int kRows, int kVectors, Source kSource, class Sum, class B>
[[gnu::flatten]] HWY_NOINLINE void outer_tile(const Product<Sum, B>& product, Ahead ahead = {},
                                              int rows_ahead = 0) {
    const Lines<const Sum> a = product.a;
    const Lines<const B> b = product.b;
    const Lines<Sum> sums = product.sums;
    const int columns = product.columns;
    const int depth = product.depth;
    if (kSource == Source::Streamed) prefetch(sums, kRows, kVectors * kLanes<Sum>);
    Tile<kRows, kVectors, Sum> tile;
    for (int k = 0; k < depth; ++k) {
        if (kSource == Source::Packed && k % kLineElements<Sum> == 0 && ahead.bytes_per_lane > 0) {
            prefetch(ahead.rows.from(0, long_index_t{k} * ahead.bytes_per_lane), kRows, 1);
        }
        if (kSource != Source::Packed && k < rows_ahead) {
            prefetch(ahead.rows[k], kVectors * kLanes<Sum> * sizeof(B));
        }
        tile.add(a, k, [&](int column) HWY_ATTR {
            return kSource == Source::Ragged ? load(b[k], 1, columns) : load(b[k] + column);
        });
    }
    if constexpr (kSource == Source::Packed) {
        tile.write(sums, product.accumulate, columns, product.ending);
    } else {
        tile.write(sums, product.accumulate);
    }
}

/// The part of `product` from (`row`, `column`) on, where `b` begins at that column.
template <class Sum, class AnyB, class B>
HWY_INLINE Product<Sum, B> part_of(const Product<Sum, AnyB>& product, int row, int column,
                                   Lines<const B> b) {
    return {.a = product.a.from(row, 0),
            .b = b,
            .sums = product.sums.from(row, column),
            .rows = product.rows - row,
            .columns = product.columns - column,
            .depth = product.depth,
            .accumulate = product.accumulate,
            .ending = {product.ending.problem, product.ending.row + row,
                       product.ending.column + column}};
}

/// Calls `body.operator()<rows>(row)` for each tile of a column that is `kVectors` wide. A small
/// tile waits on its own additions, so narrow ones are taller, and the last two share their rows.
template <int kVectors, class Body>
HWY_INLINE void for_each_tile(int rows, const Body& body,
                              const RowForecast& forecast = RowForecast(nullptr)) {
    constexpr int kMost = kVectors == 1 ? 8 : kTileRows;
    for (int row = 0; row < rows;) {
        const int left = rows - row;
        const int height = left <= kMost ? left : std::min(kMost, ceil_div(left, 2));
        forecast.ask(row, height);
        with_constant<kMost>(height, [&]<int kRows>() { body.template operator()<kRows>(row); });
        row += height;
    }
}

/// Calls `body.operator()<rows, vectors>(row)` for each tile of one panel.
template <class Sum, class Body>
HWY_INLINE void cover_panel(int rows, int columns, const RowForecast& forecast, const Body& body) {
    with_constant<kTileVectors>(ceil_div(columns, kLanes<Sum>), [&]<int kVectors>() {
        for_each_tile<kVectors>(
            rows, [&]<int kRows>(int row) { body.template operator()<kRows, kVectors>(row); },
            forecast);
    });
}

template <class Sum>
void multiply_panel(const Product<Sum, Sum>& product, const Ahead& ahead,
                    const RowForecast& forecast) {
    cover_panel<Sum>(product.rows, product.columns, forecast,
                     [&]<int kRows, int kVectors>(int row) {
                         outer_tile<kRows, kVectors, Source::Packed>(
                             part_of(product, row, 0, product.b),
                             {ahead.rows.from(row, 0), ahead.bytes_per_lane});
                     });
}

template <class T, class Sum = SumOf<T>>
void add_rows(const Product<Sum, T>& product) {
    constexpr int kBytes = sizeof(T);
    const Lines<const T> b = product.b;
    // The tiles take turns to ask for the next columns, which keeps memory busy.
    const int share = ceil_div(product.depth, ceil_div(product.rows, kTileRows));
    int column = 0;
    for (; column + kTileColumns<Sum> <= product.columns; column += kTileColumns<Sum>) {
        const int next = column + kTileColumns<Sum>;
        const T* next_b = next < product.columns ? b[0] + next : b[product.depth];
        Ahead ahead{{reinterpret_cast<const std::byte*>(next_b), b.stride * kBytes}, kBytes};
        for_each_tile<kTileVectors>(product.rows, [&]<int kRows>(int row) {
            outer_tile<kRows, kTileVectors, Source::Streamed>(
                part_of(product, row, column, b.from(0, column)), ahead, share);
            ahead.rows = ahead.rows.from(share, 0);
        });
    }
    for (; column < product.columns; column += kLanes<Sum>) {
        for_each_tile<1>(product.rows, [&]<int kRows>(int row) {
            // The first tile asks for the rows of the next band.
            const Ahead below{
                {reinterpret_cast<const std::byte*>(b[product.depth] + column), b.stride * kBytes},
                kBytes};
            outer_tile<kRows, 1, Source::Ragged>(part_of(product, row, column, b.from(0, column)),
                                                 below, row == 0 ? product.depth : 0);
        });
    }
}

/// Crosses `b` a band of rows at a time. On Zen 5, bands of 64 are 1.2 times faster than of 16.
template <class T, class Sum = SumOf<T>>
void multiply_rows(const Product<Sum, void>& product) {
    constexpr int kRowsAtOnce = 64;
    for (int k = 0; k == 0 || k < product.depth; k += kRowsAtOnce) {
        Product<Sum, T> step = part_of(product, 0, 0, typed<T>(product.b).from(k, 0));
        step.a = product.a.from(0, k);
        step.depth = std::min(kRowsAtOnce, product.depth - k);
        step.accumulate = product.accumulate || k > 0;
        add_rows(step);
    }
}

/// Adds one vector's worth of depth, from `k` on, to each of a tile's inner products.
template <int kRows, class Sum, int kColumns, class Rows>
HWY_INLINE void inner_step(const Rows& a, int k, const Vector<Sum> (&b_parts)[kColumns],
                           Vector<Sum> (&totals)[kRows * kColumns]) {
    CK_UNROLL_FULLY
    for (int r = 0; r < kRows; ++r) {
        const Vector<Sum> a_part = load(a[r] + k);
        CK_UNROLL_FULLY
        for (int c = 0; c < kColumns; ++c) {
            Vector<Sum>& total = totals[r * kColumns + c];
            total = multiply_add<Sum>(a_part, b_parts[c], total);
        }
    }
}

/// Ends a tile of inner products.
template <int kRows, int kColumns, class Sum, class Rows>
HWY_INLINE void write_inner(const Vector<Sum> (&totals)[kRows * kColumns], const Rows& sums,
                            bool accumulate) {
    Sum results[round_up(kRows * kColumns, kLanes<Sum>)];
    add_lanes(totals, results);
    for (int r = 0; r < kRows; ++r) {
        for (int c = 0; c < kColumns; ++c) {
            sums[r][c] = results[r * kColumns + c] + (accumulate ? sums[r][c] : 0);
        }
    }
}

/// A tile as inner products, with vectors along the depth.
template <int kRows, class Sum, class T>
HWY_NOINLINE void inner_tile(const Product<Sum, T>& tile) {
    constexpr int kColumns = kTileVectors;
    const auto [a, b, sums, rows, columns, depth, accumulate, ending] = tile;
    // Past the edge the last column repeats, and its sums land in the padding.
    const T* b_columns[kColumns];
    CK_UNROLL_FULLY
    for (int c = 0; c < kColumns; ++c) b_columns[c] = b[std::min(c, columns - 1)];
    Vector<Sum> totals[kRows * kColumns];
    CK_UNROLL_FULLY
    for (Vector<Sum>& total : totals) total = hn::Zero(Tag<Sum>());

    Vector<Sum> b_parts[kColumns];
    const int ragged = depth % kLanes<Sum>;
    const int whole = depth - ragged;
    if (ragged > 0) {
        CK_UNROLL_FULLY
        for (int c = 0; c < kColumns; ++c) b_parts[c] = load(b_columns[c] + whole, 1, ragged);
        inner_step<kRows, Sum>(a, whole, b_parts, totals);
    }
    for (int k = 0; k < whole; k += kLanes<Sum>) {
        CK_UNROLL_FULLY
        for (int c = 0; c < kColumns; ++c) {
            prefetch(b_columns[c] + kColumns * b.stride + k, 1);
            b_parts[c] = load(b_columns[c] + k);
        }
        inner_step<kRows, Sum>(a, k, b_parts, totals);
    }
    write_inner<kRows, kColumns, Sum>(totals, sums, accumulate);
}

template <class T, class Sum = SumOf<T>>
void multiply_columns(const Product<Sum, void>& product) {
    const Lines<const T> b = typed<T>(product.b);
    for (int column = 0; column < product.columns; column += kTileVectors) {
        for_each_tile<kTileVectors>(product.rows, [&]<int kRows>(int row) {
            inner_tile<kRows>(part_of(product, row, column, b.from(column, 0)));
        });
    }
}

template <class T>
inline constexpr
    typename Routines<SumOf<T>>::Streams kStreams{multiply_rows<T>, multiply_columns<T>};

template <class Sum>
const typename Routines<Sum>::Streams* streams_for(core::ElementType type) {
    const typename Routines<Sum>::Streams* streams = nullptr;
    const auto find = [&]<class T>() HWY_ATTR { streams = &kStreams<T>; };
    if constexpr (is_same_v<Sum, float>) with_one_of<half_t, bhalf_t, float>(type, find);
    if constexpr (is_same_v<Sum, double>) with_one_of<double>(type, find);
    return streams;
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
