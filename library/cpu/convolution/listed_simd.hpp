// The matmul's tile, on rows that may lie anywhere. Included once for each instruction set.
#include "cpu/convolution/routines.hpp"
#include "cpu/matmul/multiply_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

template <int kRows, int kVectors, class Sum>
[[gnu::flatten]] HWY_NOINLINE void listed_tile(const ListedProduct<Sum>& product, int row) {
    Sum* sums[kRows];
    CK_UNROLL_FULLY
    for (int r = 0; r < kRows; ++r) {
        sums[r] = product.sums[row + r] + product.column;
        prefetch(sums[r], kVectors * kLanes<Sum>);
    }
    const long_index_t ahead = kRows * product.a_stride;
    Lines<const Sum* const> lists = product.a.from(0, row);
    Lines<const Sum> b = product.b;
    Tile<kRows, kVectors, Sum> tile;
    for (const int depth : product.depths) {
        const Sum* a[kRows];
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) a[r] = lists[0][r];
        lists = lists.from(1, 0);
        for (long_index_t k = 0; k < depth; ++k) {
            if (k % kLineElements<Sum> == 0 && ahead != 0) {
                CK_UNROLL_FULLY
                for (int r = 0; r < kRows; ++r) prefetch(a[r] + k + ahead, 1);
            }
            tile.add(a, k, [&](int column) HWY_ATTR { return load(b[0] + column); });
            b = b.from(1, 0);
        }
    }
    tile.write(sums, product.accumulate, product.columns, product.ending,
               [&](int r) { return product.pixels[row + r]; });
}

template <class Sum>
void multiply_listed(const ListedProduct<Sum>& product, const RowForecast& forecast) {
    cover_panel<Sum>(
        product.rows, product.columns, forecast,
        [&]<int kRows, int kVectors>(int row) { listed_tile<kRows, kVectors>(product, row); });
}

/// As `inner_tile`. Past the last row, that row repeats, and its sums go to waste.
template <int kColumns, class Sum>
HWY_NOINLINE void listed_inner_tile(const ListedProduct<Sum>& product, int row, int column) {
    constexpr int kRows = kTileRows;
    const int rows = std::min(kRows, product.rows - row);
    const long_index_t ahead = 2 * kRows * product.a_stride;
    Vector<Sum> totals[kRows * kColumns];
    CK_UNROLL_FULLY
    for (Vector<Sum>& total : totals) total = hn::Zero(Tag<Sum>());
    Lines<const Sum* const> lists = product.a.from(0, row);
    Lines<const Sum> b = product.b.from(column, 0);
    for (const int depth : product.depths) {
        const Sum* a[kRows];
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) a[r] = lists[0][std::min(r, rows - 1)];
        for (int k = 0; k < depth; k += kLanes<Sum>) {
            Vector<Sum> b_parts[kColumns];
            CK_UNROLL_FULLY
            for (int c = 0; c < kColumns; ++c) b_parts[c] = load(b[c] + k);
            CK_UNROLL_FULLY
            for (const Sum* line : a) prefetch(line + k + ahead, 1);
            inner_step<kRows, Sum>(a, k, b_parts, totals);
        }
        lists = lists.from(1, 0);
        b = b.from(0, depth);
    }
    Sum waste[kColumns]{};
    Sum* sums[kRows];
    for (int r = 0; r < kRows; ++r) sums[r] = r < rows ? product.sums[row + r] + column : waste;
    write_inner<kRows, kColumns, Sum>(totals, sums, product.accumulate);
}

template <class Sum>
void multiply_listed_columns(const ListedProduct<Sum>& product, const RowForecast& forecast) {
    for (int row = 0; row < product.rows; row += kTileRows) {
        forecast.ask(row, std::min(kTileRows, product.rows - row));
        for (int column = 0; column < product.columns; column += kTileVectors) {
            with_constant<kTileVectors>(product.columns - column, [&]<int kColumns>() {
                listed_inner_tile<kColumns>(product, row, column);
            });
        }
    }
}

template <int kRows, int kVectors>
HWY_NOINLINE void tap_tile(const TapProduct<float>& product, int row,
                           Lines<const std::byte> ahead) {
    const Lines<float> sums = product.sums.from(row, 0);
    prefetch(sums, kRows, kVectors * kLanes<float>);
    Tile<kRows, kVectors, float> tile;
    for (const Meeting& meeting : product.meetings) {
        Lines<const float> a = product.a.from(0, meeting.a_offset + row);
        Lines<const float> b = product.b.from(0, meeting.b_offset);
        for (int pixel = 0; pixel < meeting.pixels; ++pixel) {
            tile.add(Lines<const float>{a[0], 1}, 0,
                     [&](int column) HWY_ATTR { return load(b[0] + column); });
            prefetch(ahead[0], 1);
            ahead = ahead.from(1, 0);
            a = a.from(1, 0);
            b = b.from(1, 0);
        }
    }
    tile.write(sums, product.accumulate);
}

inline void multiply_tap(const TapProduct<float>& product) {
    // Each tile asks for one cache line of a pixel, while there are any.
    int asked_bytes = 0;
    cover_panel<float>(product.rows, product.columns, RowForecast(nullptr),
                       [&]<int kRows, int kVectors>(int row) {
                           tap_tile<kRows, kVectors>(
                               product, row,
                               {product.ahead[0] + std::min(asked_bytes, product.ahead_bytes - 1),
                                asked_bytes < product.ahead_bytes ? product.ahead.stride : 0});
                           asked_bytes += kLineBytes;
                       });
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
