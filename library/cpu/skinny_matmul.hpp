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
            return Refusal{concat("the strides of A are ", problem.a.row_stride, " and ",
                                  problem.a.column_stride, ", and those of B are ",
                                  problem.b.row_stride, " and ", problem.b.column_stride,
                                  ", but this kernel needs one of them to be 1")};
        }
        return blocking_for(turned, device).plan(device);
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const core::Matmul turned = turn(problem);
        blocking_for(turned, launch.device).run(launch.workspace, [&](const Work<Sum>& work) {
            add_slice(turned, work);
        });
    }

  private:
    using Sum = SumOf<T>;
    using BlockedMatmul<T>::routines;
    using BlockedMatmul<T>::costs;

    static constexpr int kBlockRows = 48;
    static constexpr int kBlockColumns = 1024;
    static constexpr int kSliceDepth = 2048;

    static bool has_contiguous_rows(const core::Matmul& problem) {
        return core::has_contiguous_rows(problem.b, problem.n);
    }
    static bool streams_columns(const core::Matmul& problem) {
        return problem.b.row_stride == 1 || (problem.k <= 1 && !has_contiguous_rows(problem));
    }
    static bool can_stream(const core::Matmul& problem) {
        return streams_columns(problem) || has_contiguous_rows(problem);
    }

    /// The problem or its transpose, whichever is quicker.
    core::Matmul turn(const core::Matmul& problem) const {
        const core::Matmul other = core::transposed(problem);
        return cycles_for(other) < cycles_for(problem) ? other : problem;
    }

    /// Fitted on Zen 5. Each tile converts its vectors of B again, and a tile of inner products
    /// ends by adding across lanes, which costs as much as four more vectors of depth.
    double cycles_for(const core::Matmul& problem) const {
        if (!can_stream(problem)) return std::numeric_limits<double>::infinity();
        const auto [m, n, k] = std::tuple(problem.m, problem.n, problem.k);
        const double b_vectors = streams_columns(problem) ? real(n) * (costs().vectors(k) + 4)
                                                          : real(k) * costs().vectors(n);
        const double slowdown = streams_columns(problem) ? 1.45 : 1.75;
        const double per_vector =
            slowdown * Costs::kMultiplyAdd * real(m) + real(ceil_div(m, kBlockRows));
        return b_vectors * per_vector +
               costs().widen(problem.a, m, k) * real(ceil_div(n, kBlockColumns)) +
               costs().finish(problem);
    }

    Blocking<Sum> blocking_for(const core::Matmul& problem, const runtime::Device& device) const {
        const double cycles = cycles_for(problem);
        const Schedule schedule(Cut(problem.m, routines().tile_rows, kBlockRows),
                                Cut(problem.n, routines().tile_columns, kBlockColumns),
                                threads_for(cycles, device));
        const Cut depth(problem.k, routines().lanes, kSliceDepth);
        return {
            .cycles = cycles,
            .schedule = schedule,
            .depth = depth,
            .a = {schedule.block_rows(), depth.capacity()},
            .b = {0, 0},
            .sums = {schedule.block_rows(), schedule.block_columns()},
        };
    }

    void add_slice(const core::Matmul& problem, const Work<Sum>& work) const {
        this->widen_a(problem, work);
        const Block& block = work.block;
        const auto b =
            corner_of<const T>(problem.b, {work.k, block.column, work.depth, block.columns});
        const bool by_columns = streams_columns(problem);
        const auto multiply = by_columns ? routines().multiply_columns : routines().multiply_rows;
        multiply({.a = work.a,
                  .b = {b.data, by_columns ? b.column_stride : b.row_stride},
                  .sums = work.sums,
                  .rows = block.rows,
                  .columns = block.columns,
                  .depth = work.depth,
                  .accumulate = !work.is_first});
        if (work.is_last) routines().finish(problem, block, work.sums);
    }
};

}  // namespace ck::cpu
