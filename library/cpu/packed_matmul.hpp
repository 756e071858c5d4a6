// The general matmul, for any sizes and strides. A thread takes a block of E and walks along K in
// slices. For each it packs B into panels that stay in the L2 cache, and runs a few rows of A at a
// time across them. Partial sums wait in the workspace, and the last slice finishes each strip of
// rows while it is still in the L1 cache.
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
        return blocking_for(problem, device).template plan<Sum>(device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const Blocking blocking = blocking_for(problem, launch.device);
        blocking.run<Sum>(launch.workspace, [&](const Block& block, const Buffers<Sum>& buffers) {
            for (long_index_t slice = 0; slice < blocking.depth.parts(); ++slice) {
                add_slice(problem, block, blocking.depth, slice, buffers);
            }
        });
    }

  private:
    using Sum = SumOf<T>;
    using BlockedMatmul<T>::routines;

    static constexpr int kSliceDepth = 256;
    static constexpr int kBlockRows = 768;
    static constexpr int kBlockColumns = 512;
    /// Enough rows of a column-major A to use whole cache lines.
    static constexpr int kPackedRows = 96;

    double cycles_for(const core::Matmul& problem) const {
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        // A tile of one vector waits on its own additions.
        const double products =
            static_cast<double>(m) * static_cast<double>(k) * std::max(this->vectors(n), 1.5);
        return products / 2 + this->finish_cycles(problem) +
               this->widen_cycles(problem.a, m, k) * ceil_div(n, kBlockColumns) +
               this->widen_cycles(problem.b, k, n) * ceil_div(m, kBlockRows);
    }

    Blocking blocking_for(const core::Matmul& problem, const runtime::Device& device) const {
        const int tile_rows = routines().tile_rows;
        const int tile_columns = routines().tile_columns;
        const double cycles = cycles_for(problem);
        const Schedule schedule(Cut(problem.m, tile_rows, kBlockRows),
                                Cut(problem.n, tile_columns, kBlockColumns),
                                threads_for(cycles, device));
        const Cut depth(problem.k, routines().lanes, kSliceDepth);
        return {
            .cycles = cycles,
            .schedule = schedule,
            .depth = depth,
            .a = {std::min(schedule.block_rows(), kPackedRows), padded<Sum>(depth.capacity())},
            .b = {schedule.block_columns() / tile_columns,
                  padded<Sum>(depth.capacity() * tile_columns)},
            .sums = {depth.parts() > 1 ? schedule.block_rows() : tile_rows,
                     padded<Sum>(schedule.block_columns())},
        };
    }

    void add_slice(const core::Matmul& problem, const Block& block, const Cut& slices,
                   long_index_t slice, const Buffers<Sum>& buffers) const {
        const long_index_t k = slices.start(slice);
        const int depth = slices.size(slice);
        routines().widen(problem.b, {k, block.column, depth, block.columns},
                         {buffers.b.data, routines().tile_columns, buffers.b.stride});
        for (int row = 0; row < block.rows; row += routines().tile_rows) {
            if (row % kPackedRows == 0) {
                const int rows = std::min(kPackedRows, block.rows - row);
                this->widen_a(problem, {block.row + row, k, rows, depth}, buffers.a);
            }
            const Block strip{block.row + row, block.column,
                              std::min(routines().tile_rows, block.rows - row), block.columns};
            const Lines<Sum> sums = buffers.sums.from(slices.parts() > 1 ? row : 0, 0);
            routines().multiply_panels({.a = buffers.a.from(row % kPackedRows, 0),
                                        .b = {buffers.b.data, buffers.b.stride},
                                        .sums = sums,
                                        .rows = strip.rows,
                                        .columns = strip.columns,
                                        .depth = depth,
                                        .accumulate = slice > 0});
            if (slice == slices.parts() - 1) routines().finish(problem, strip, sums);
        }
    }
};

}  // namespace ck::cpu
