// The general matmul, for any sizes and strides. For each slice of K, a thread packs its block's
// part of B into panels that stay in the L2 cache, and runs one strip of A's rows at a time across
// them. Partial sums wait in the workspace, and the last slice finishes each tile in its
// registers, or else each strip while it is still in the cache. A matrix that already has the type
// and order of its buffer is used in place.
#pragma once

#include "cpu/matmul/method.hpp"

namespace ck::cpu {

template <class Sum>
class PackedMethod final : public Method<Sum> {
  public:
    using Method<Sum>::costs;

    /// The panels fill half of a 1 MiB L2 cache.
    static constexpr Extent kLargest{
        .rows = 768, .columns = 2048 / sizeof(Sum), .depth = 256 * kDepthPerLane<Sum>};

    explicit PackedMethod(const Routines<Sum>& loops) : Method<Sum>(loops, kLargest) {}

    std::string name() const override { return "packed"; }

    Estimate estimate(const core::Matmul& problem) const override {
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        const double reading_a = holds_sums<Sum>(problem.types.a, problem.a)
                                     ? real(m) * costs().vectors(k)
                                     : costs().widen(problem.a, m, k);
        return {costs().multiply(real(m), n, k) + reading_a * real(ceil_div(n, kLargest.columns)) +
                costs().widen(problem.b, k, n) * real(ceil_div(m, kLargest.rows)) +
                costs().finish(problem)};
    }

    Buffers<Sum> buffers_for(const Extent& slice, bool is_only_slice) const override {
        const int tile_columns = routines().tile_columns;
        const int packed_rows = std::min(slice.rows, kPackedRows);
        return {.a = {packed_rows, lanes_for(slice.depth)},
                .b = {slice.columns / tile_columns, lanes_for(slice.depth) * tile_columns},
                .sums = {is_only_slice ? packed_rows : slice.rows, slice.columns}};
    }

    void add_slice(const core::Matmul& problem, const Work<Sum>& work,
                   const FactorForecast& next_b) const override {
        add_panels(problem, work, panels_of_b(problem, work), next_b);
    }

    /// The same, for a slice of B that is already packed.
    void add_panels(const core::Matmul& problem, const Work<Sum>& work, const Panels<const Sum>& b,
                    FactorForecast next_b) const {
        const Block& block = work.block;
        const int height = strip_rows(block, work.depth);
        const int packed_rows = is_column_major(problem.a) ? kPackedRows : height;
        for (int first = 0; first < block.rows; first += packed_rows) {
            Work<Sum> group = work;
            group.block = block.from(first, 0).first(packed_rows, block.columns);
            const Lines<const Sum> a = holds_sums<Sum>(problem.types.a, problem.a)
                                           ? lines_of<const Sum>(problem.a, group.of_a())
                                           : this->widen_a(problem, group);
            for (int row = 0; row < group.block.rows; row += height) {
                Work<Sum> strip = work;
                strip.block = group.block.from(row, 0).first(height, block.columns);
                // Sums that need not outlive their strip all use the same few cache lines.
                if (!work.is_first || !work.is_last) strip.sums = work.sums.from(first + row, 0);
                add_strip(problem, strip, a.from(row, 0), b, next_b);
            }
        }
    }

  private:
    using Method<Sum>::routines;
    using Method<Sum>::lanes_for;

    /// Enough rows of a column-major A to use whole cache lines, and a multiple of every strip.
    static constexpr int kPackedRows = 96;
    /// A strip's sums stay in the L1 cache.
    static constexpr int kStripElements = 24576 / sizeof(Sum);

    /// Rows of A that lie this close together are asked for before a tile, not during it.
    static constexpr int kShortRow = 64;

    /// Narrow blocks get taller strips, over which to spread the cost of each call. Wide and
    /// shallow ones wait on E, which they write best a few long rows at a time.
    int strip_rows(const Block& block, int depth) const {
        constexpr int kWidePanels = 4;
        constexpr int kShallow = 64;
        int rows = routines().tile_rows;
        if (block.columns >= kWidePanels * routines().tile_columns && depth <= kShallow)
            return rows;
        while (rows < kPackedRows && 2 * rows * block.columns <= kStripElements) rows *= 2;
        return rows;
    }

    Panels<const Sum> panels_of_b(const core::Matmul& problem, const Work<Sum>& work) const {
        const int columns = work.block.columns;
        const Panels<Sum> panels = work.panels(routines());
        const int width = panels.width;
        // Rows that lie this close together are as good as packed.
        if (holds_sums<Sum>(problem.types.b, problem.b) && problem.b.row_stride / 2 <= width) {
            const auto rows = lines_of<const Sum>(problem.b, work.of_b());
            if (columns % routines().lanes == 0 && rows.stride % kLineElements<Sum> == 0 &&
                is_aligned(rows.data, kLineBytes)) {
                prefetch(rows, work.depth, columns);
                return {rows, width, width};
            }
        }
        routines().widen({problem.types.b, problem.b, false}, work.of_b(), panels);
        return panels;
    }

    void add_strip(const core::Matmul& problem, const Work<Sum>& strip, Lines<const Sum> a,
                   const Panels<const Sum>& b, FactorForecast& next_b) const {
        const Block& block = strip.block;
        const int depth = lanes_for(strip.depth);
        const bool sums_in_e = can_sum_in_e<Sum>(problem);
        const bool finishes_in_tiles = strip.is_last && can_finish_in_tiles<Sum>(problem);
        const bool forecasts = !is_tiny(problem);
        const bool writes_e = sums_in_e || finishes_in_tiles;
        for (int column = 0, panel = 0; column < block.columns; column += b.width, ++panel) {
            const Block tile = block.from(0, column).first(block.rows, b.width);
            const Lines<Sum> sums =
                sums_in_e ? lines_of<Sum>(problem.e, tile) : strip.sums.from(0, column);
            if (!strip.is_first) prefetch(sums, tile.rows, tile.columns);
            RowForecast forecast;
            if (forecasts && (strip.is_last || (strip.is_first && writes_e))) {
                forecast.add_outputs(problem, block_after(block, column, b.width));
            }
            Ahead ahead{};
            if (panel == 0 && problem.a.row_stride >= kShortRow) {
                ahead = next_rows_of_a(problem, strip);
            } else if (panel == 0 && forecasts) {
                forecast.add(problem.types.a, problem.a,
                             strip.of_a().from(2 * routines().tile_rows, 0));
            }
            if (ahead.bytes_per_lane == 0) ahead = next_b.take(tile.rows, depth, sizeof(Sum));
            routines().multiply_panel(
                {.a = a,
                 .b = b[panel],
                 .sums = sums,
                 .rows = tile.rows,
                 .columns = tile.columns,
                 .depth = depth,
                 .accumulate = !strip.is_first,
                 .ending = {finishes_in_tiles ? &problem : nullptr, tile.row, tile.column}},
                ahead, forecast);
        }
        if (strip.is_last && !writes_e) routines().finish(problem, block, strip.sums);
    }

    /// It ends before what it asked for would come. On Zen 5, asking costs 32 x 32 x 32 7%.
    static bool is_tiny(const core::Matmul& problem) {
        constexpr int kSide = 32;
        return std::max({problem.m, problem.n, problem.k}) <= kSide && count_of(problem.batch) == 1;
    }

    /// The next panel's part of `strip`, or else what lies below the first panel's.
    Block block_after(const Block& strip, int column, int width) const {
        if (column + width < strip.columns)
            return strip.from(0, column + width).first(strip.rows, width);
        Block below = strip.first(strip.rows, width);
        below.row += column > 0 ? strip.rows : 2 * routines().tile_rows;
        return below;
    }

    static Ahead next_rows_of_a(const core::Matmul& problem, const Work<Sum>& strip) {
        if (problem.a.column_stride != 1) return {};
        const int bytes = facts_of(problem.types.a).bytes;
        return {{address_of(problem.types.a, problem.a, strip.of_a().from(strip.block.rows, 0)),
                 problem.a.row_stride * bytes},
                bytes * kDepthPerLane<Sum>};
    }
};

}  // namespace ck::cpu
