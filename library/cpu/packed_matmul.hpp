// The general matmul, for any sizes and strides. For each slice of K, a thread packs its block's
// part of B into panels that stay in the L2 cache, and runs one strip of A's rows at a time across
// them. Partial sums wait in the workspace, and the last slice finishes each strip while it is
// still in the cache.
#pragma once

#include "cpu/blocked_matmul.hpp"

namespace ck::cpu {

template <class T>
class PackedMatmul final : public BlockedMatmul<T> {
  public:
    using BlockedMatmul<T>::BlockedMatmul;

    std::string name() const override { return "cpu_packed"; }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        return blocking_for(problem, device).plan(device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        blocking_for(problem, launch.device).run(launch.workspace, [&](const Work<Sum>& work) {
            add_slice(problem, work);
        });
    }

  private:
    using Sum = SumOf<T>;
    using BlockedMatmul<T>::routines;
    using BlockedMatmul<T>::costs;

    /// The panels of f32 fill half of a 1 MiB L2 cache.
    static constexpr int kSliceDepth = 256;
    static constexpr int kBlockColumns = 512;
    static constexpr int kBlockRows = 768;
    /// Enough rows of a column-major A to use whole cache lines, and a multiple of every strip.
    static constexpr int kPackedRows = 96;
    /// A strip's sums stay in the L1 cache.
    static constexpr int kStripElements = 6144;

    double cycles_for(const core::Matmul& problem) const {
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        // A tile of one vector waits on its own additions.
        const double row_vectors = std::max(costs().vectors(n), 1.5);
        return Costs::kMultiplyAdd * real(m) * real(k) * row_vectors +
               costs().widen(problem.a, m, k) * real(ceil_div(n, kBlockColumns)) +
               costs().widen(problem.b, k, n) * real(ceil_div(m, kBlockRows)) +
               costs().finish(problem);
    }

    Blocking<Sum> blocking_for(const core::Matmul& problem, const runtime::Device& device) const {
        const int tile_columns = routines().tile_columns;
        const double cycles = cycles_for(problem);
        const Schedule schedule(Cut(problem.m, routines().tile_rows, kBlockRows),
                                Cut(problem.n, tile_columns, kBlockColumns),
                                threads_for(cycles, device));
        const Cut depth(problem.k, routines().lanes, kSliceDepth);
        const int packed_rows = std::min(schedule.block_rows(), kPackedRows);
        return {
            .cycles = cycles,
            .schedule = schedule,
            .depth = depth,
            .a = {packed_rows, depth.capacity()},
            .b = {schedule.block_columns() / tile_columns, depth.capacity() * tile_columns},
            .sums = {depth.parts() > 1 ? schedule.block_rows() : packed_rows,
                     schedule.block_columns()},
        };
    }

    /// Narrow blocks get taller strips, over which to spread the cost of each call.
    int strip_rows(const Block& block) const {
        int rows = routines().tile_rows;
        while (rows < kPackedRows && 2 * rows * block.columns <= kStripElements) rows *= 2;
        return rows;
    }

    int panel_width(const Block& block) const {
        return std::min(routines().tile_columns, round_up(block.columns, routines().lanes));
    }

    void add_slice(const core::Matmul& problem, const Work<Sum>& work) const {
        const Block& block = work.block;
        const int width = panel_width(block);
        routines().widen(problem.b, {work.k, block.column, work.depth, block.columns},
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
                                       .depth = strip.depth,
                                       .accumulate = !strip.is_first});
        }
        if (strip.is_last) routines().finish(problem, block, strip.sums);
    }

    static CK_INLINE void prefetch_epilogue(const core::Matmul& problem, const Block& tile) {
        for (int d = 0; d < problem.types.d_count; ++d) {
            prefetch(corner_of<const T>(problem.ds[d], tile), tile);
        }
        prefetch(corner_of<const T>(problem.e, tile), tile);
    }
};

}  // namespace ck::cpu
