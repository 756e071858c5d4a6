// The matmul for a small M or N, where packing the large operand would cost more than using it.
// The problem is turned so that B is the large one. Only A is packed; B streams from memory
// straight into registers, along whichever of its dimensions is contiguous.
#pragma once

#include "cpu/blocked_matmul.hpp"
#include "runtime/text.hpp"

namespace ck::cpu {

template <class T>
class SkinnyMatmul final : public BlockedMatmul<T> {
  public:
    using BlockedMatmul<T>::BlockedMatmul;

    std::string name() const override { return "cpu_skinny"; }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        const core::Matmul turned = turn(problem);
        if (!can_stream(turned)) {
            return Refusal{concat("A has strides ", problem.a.row_stride, " and ",
                                  problem.a.column_stride, " and B has ", problem.b.row_stride,
                                  " and ", problem.b.column_stride,
                                  ", but this kernel needs one of them to be 1")};
        }
        return blocking_for(turned, device).template plan<Sum>(device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const core::Matmul turned = turn(problem);
        const Blocking blocking = blocking_for(turned, launch.device);
        blocking.run<Sum>(launch.workspace, [&](const Block& block, const Buffers<Sum>& buffers) {
            for (long_index_t slice = 0; slice < blocking.depth.parts(); ++slice) {
                add_slice(turned, block, blocking.depth, slice, buffers);
            }
            routines().finish(turned, block, buffers.sums);
        });
    }

  private:
    using Sum = SumOf<T>;
    using BlockedMatmul<T>::routines;

    static constexpr int kBlockRows = 48;
    static constexpr int kBlockColumns = 1024;
    /// How far down its columns, or across how many rows at once, B is read.
    static constexpr int kColumnDepth = 2048;
    static constexpr int kRowDepth = 16;

    static bool streams_columns(const core::Matmul& problem) {
        return problem.b.row_stride == 1 || (problem.k <= 1 && !has_contiguous_rows(problem));
    }
    static bool has_contiguous_rows(const core::Matmul& problem) {
        return problem.b.column_stride == 1 || problem.n == 1;
    }
    static bool can_stream(const core::Matmul& problem) {
        return streams_columns(problem) || has_contiguous_rows(problem);
    }

    /// The problem or its transpose, whichever is quicker.
    core::Matmul turn(const core::Matmul& problem) const {
        const core::Matmul other = core::transposed(problem);
        return cycles_for(other) < cycles_for(problem) ? other : problem;
    }

    double cycles_for(const core::Matmul& problem) const {
        if (!can_stream(problem)) return std::numeric_limits<double>::infinity();
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        const bool by_columns = streams_columns(problem);
        const double b_vectors = by_columns ? n * (this->vectors(k) + 4) : k * this->vectors(n);
        const double per_vector = 0.6 * m + 1.0 * ceil_div(m, kBlockRows);
        return b_vectors * per_vector + this->finish_cycles(problem) +
               this->widen_cycles(problem.a, m, k) * ceil_div(n, kBlockColumns);
    }

    Blocking blocking_for(const core::Matmul& problem, const runtime::Device& device) const {
        const double cycles = cycles_for(problem);
        const Schedule schedule(Cut(problem.m, routines().tile_rows, kBlockRows),
                                Cut(problem.n, routines().tile_columns, kBlockColumns),
                                threads_for(cycles, device));
        const Cut depth(problem.k, routines().lanes, kColumnDepth);
        return {
            .cycles = cycles,
            .schedule = schedule,
            .depth = depth,
            .a = {schedule.block_rows(), padded<Sum>(depth.capacity())},
            .b = {},
            .sums = {schedule.block_rows(), padded<Sum>(schedule.block_columns())},
        };
    }

    void add_slice(const core::Matmul& problem, const Block& block, const Cut& slices,
                   long_index_t slice, const Buffers<Sum>& buffers) const {
        const long_index_t k = slices.start(slice);
        const int depth = slices.size(slice);
        this->widen_a(problem, {block.row, k, block.rows, depth}, buffers.a);
        const T* b = static_cast<const T*>(problem.b.data) + problem.b.offset(k, block.column);
        const bool by_columns = streams_columns(problem);
        Product<Sum, T> product{
            .a = buffers.a,
            .b = {b, by_columns ? problem.b.column_stride : problem.b.row_stride},
            .sums = buffers.sums,
            .rows = block.rows,
            .columns = block.columns,
            .depth = depth,
            .accumulate = slice > 0};
        if (by_columns) return routines().multiply_columns(product);
        int done = 0;
        do {
            Product<Sum, T> step = product;
            step.a = product.a.from(0, done);
            step.b = product.b.from(done, 0);
            step.depth = std::min(kRowDepth, depth - done);
            step.accumulate = product.accumulate || done > 0;
            routines().multiply_rows(step);
            done += kRowDepth;
        } while (done < depth);
    }
};

}  // namespace ck::cpu
