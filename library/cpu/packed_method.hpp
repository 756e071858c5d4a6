// The general matmul, for any sizes and strides. For each slice of K, a thread packs its block's
// part of B into panels that stay in the L2 cache, and runs one strip of A's rows at a time across
// them. Partial sums wait in the workspace, and the last slice finishes each strip while it is
// still in the cache.
#pragma once

#include "cpu/method.hpp"

namespace ck::cpu {

template <class Sum>
class PackedMethod final : public Method<Sum> {
  public:
    explicit PackedMethod(const Routines<Sum>& loops) : Method<Sum>(loops, kLargest) {}

    std::string name() const override { return "packed"; }

    Estimate estimate(const core::Matmul& problem) const override {
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        // A tile of one vector waits on its own additions.
        const double row_vectors = std::max(costs().vectors(n), 1.5);
        return {Costs::kMultiplyAdd * real(m) * costs().depth(k) * row_vectors +
                costs().widen(problem.a, m, k) * real(ceil_div(n, kLargest.columns)) +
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

    void add_slice(const core::Matmul& problem, const Work<Sum>& work) const override {
        const Block& block = work.block;
        const int width = panel_width(block);
        routines().widen({problem.types.b, problem.b, false}, work.of_b(),
                         {work.b.data, width, work.b.stride});

        const int height = strip_rows(block);
        const int packed_rows = problem.a.row_stride == 1 ? kPackedRows : height;
        for (int first = 0; first < block.rows; first += packed_rows) {
            Work<Sum> group = work;
            group.block = block.from(first, 0).first(packed_rows, block.columns);
            this->widen_a(problem, group);
            for (int row = 0; row < group.block.rows; row += height) {
                Work<Sum> strip = work;
                strip.block = group.block.from(row, 0).first(height, block.columns);
                strip.a = work.a.from(row, 0);
                // Sums that need not outlive their strip all use the same few cache lines.
                if (!work.is_first || !work.is_last) strip.sums = work.sums.from(first + row, 0);
                add_strip(problem, strip, width);
            }
        }
    }

  private:
    using Method<Sum>::routines;
    using Method<Sum>::costs;
    using Method<Sum>::lanes_for;

    /// The panels fill half of a 1 MiB L2 cache.
    static constexpr Extent kLargest{
        .rows = 768, .columns = 2048 / sizeof(Sum), .depth = 256 * kDepthPerLane<Sum>};
    /// Enough rows of a column-major A to use whole cache lines, and a multiple of every strip.
    static constexpr int kPackedRows = 96;
    /// A strip's sums stay in the L1 cache.
    static constexpr int kStripElements = 24576 / sizeof(Sum);

    /// Narrow blocks get taller strips, over which to spread the cost of each call.
    int strip_rows(const Block& block) const {
        int rows = routines().tile_rows;
        while (rows < kPackedRows && 2 * rows * block.columns <= kStripElements) rows *= 2;
        return rows;
    }

    int panel_width(const Block& block) const {
        return std::min(routines().tile_columns, round_up(block.columns, routines().lanes));
    }

    void add_strip(const core::Matmul& problem, const Work<Sum>& strip, int width) const {
        const Block& block = strip.block;
        for (int column = 0, panel = 0; column < block.columns; column += width, ++panel) {
            const Block tile = block.from(0, column).first(block.rows, width);
            const Lines<Sum> sums = strip.sums.from(0, column);
            if (!strip.is_first) prefetch(sums, tile.rows, tile.columns);
            // On Zen 5 this makes 4096 x 1024 x 64, with a residual and FastGELU, 1.5 times faster.
            if (strip.is_last && block.columns > width) prefetch_epilogue(problem, tile);
            routines().multiply_panel({.a = strip.a,
                                       .b = {strip.b[panel], width},
                                       .sums = sums,
                                       .rows = tile.rows,
                                       .columns = tile.columns,
                                       .depth = lanes_for(strip.depth),
                                       .accumulate = !strip.is_first});
        }
        if (strip.is_last) routines().finish(problem, block, strip.sums);
    }

    static CK_INLINE void prefetch_epilogue(const core::Matmul& problem, const Block& tile) {
        for (int d = 0; d < problem.types.d_count; ++d) {
            prefetch(problem.types.ds[d], problem.ds[d], tile);
        }
        prefetch(problem.types.e, problem.e, tile);
    }
};

}  // namespace ck::cpu
