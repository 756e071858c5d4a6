// The matmul for a small M or N, where packing the large operand would cost more than using it.
// The problem is turned so that B is the large one. Only A is packed; B streams from memory
// straight into registers, along whichever of its dimensions is contiguous. A B of 8-bit elements,
// or with no such dimension, is widened on its way, in pieces that stay in the L1 cache.
#pragma once

#include "cpu/matmul/method.hpp"

namespace ck::cpu {

template <class Sum>
class SkinnyMethod final : public Method<Sum> {
  public:
    explicit SkinnyMethod(const Routines<Sum>& loops) : Method<Sum>(loops, kLargest) {}

    std::string name() const override { return "skinny"; }

    Estimate estimate(const core::Matmul& problem) const override {
        const double straight = cycles_for<false>(problem);
        const double turned = cycles_for<true>(problem);
        return {.cycles = std::min(straight, turned), .transposes = turned < straight};
    }

    Buffers<Sum> buffers_for(const Extent& slice, bool /*is_only_slice*/) const override {
        return {.a = {slice.rows, lanes_for(slice.depth)},
                .b = {1, kPieceLines * padded<Sum>(kPieceLength)},
                .sums = {slice.rows, slice.columns}};
    }

    void add_slice(const core::Matmul& problem, const Work<Sum>& work,
                   const FactorForecast& /*next_b*/) const override {
        this->widen_a(problem, work);
        if (const Streams* streams = streams_for(problem.types.b, problem.b, problem.n)) {
            const bool by_columns = is_column_major(problem.b);
            multiply(*streams, by_columns, work,
                     {address_of(problem.types.b, problem.b, work.of_b()),
                      by_columns ? problem.b.column_stride : problem.b.row_stride});
        } else {
            add_pieces(problem, work);
        }
        if (work.is_last) routines().finish(problem, work.block, work.sums);
    }

  private:
    using Streams = typename Routines<Sum>::Streams;
    using Method<Sum>::routines;
    using Method<Sum>::costs;
    using Method<Sum>::lanes_for;

    static constexpr Extent kLargest{.rows = 96, .columns = 1024, .depth = 2048};
    static constexpr int kPieceLines = 24;
    static constexpr int kPieceLength = 256;

    /// Null if B must be widened first.
    const Streams* streams_for(core::ElementType type, const core::InputMatrix& b,
                               long_index_t columns) const {
        const bool has_lines = is_column_major(b) || has_contiguous_rows(b, columns);
        return has_lines ? routines().streams_for(type) : nullptr;
    }

    /// Fitted on Zen 5. A tile of inner products ends by adding across lanes, which costs as much
    /// as four more vectors of depth. Streamed rows end in slower tiles of one vector.
    template <bool kTurns>
    double cycles_for(const core::Matmul& problem) const {
        // Transposing the whole problem would be much of a tiny matmul's time.
        const auto [m, n, a, b, b_type, e] =
            kTurns ? std::tuple(problem.n, problem.m, problem.b.transposed(),
                                problem.a.transposed(), problem.types.a, problem.e.transposed())
                   : std::tuple(problem.m, problem.n, problem.a, problem.b, problem.types.b,
                                problem.e);
        const long_index_t k = problem.k;
        const bool by_columns = is_column_major(b);
        const double b_vectors =
            by_columns ? real(n) * (costs().vectors(ceil_div(k, kDepthPerLane<Sum>)) + 4)
                       : costs().depth(k) * (costs().vectors(n) +
                                             0.4 * costs().vectors(n % routines().tile_columns));
        const double multiplying =
            (by_columns ? 1.45 : 1.15) * Costs::kMultiplyAdd * real(m) * b_vectors;
        const double widening =
            by_columns ? costs().widen(b.transposed(), n, k) : costs().widen(b, k, n);
        const double reading_b = streams_for(b_type, b, n) == nullptr ? widening : b_vectors;
        // Unlike the packed tiles, these never write E themselves.
        const double keeping_sums = real(m) * costs().vectors(n);
        return multiplying + keeping_sums + reading_b * real(ceil_div(m, kLargest.rows)) +
               costs().widen(a, m, k) * real(ceil_div(n, kLargest.columns)) +
               costs().finish(e, m, n, problem.types.d_count);
    }

    static void multiply(const Streams& streams, bool by_columns, const Work<Sum>& work,
                         Lines<const void> b) {
        (by_columns ? streams.multiply_columns
                    : streams.multiply_rows)({.a = work.a,
                                              .b = b,
                                              .sums = work.sums,
                                              .rows = work.block.rows,
                                              .columns = work.block.columns,
                                              .depth = lanes_for(work.depth),
                                              .accumulate = !work.is_first});
    }

    void add_pieces(const core::Matmul& problem, const Work<Sum>& work) const {
        const bool by_columns = is_column_major(problem.b);
        const Input b{problem.types.b, by_columns ? problem.b.transposed() : problem.b, by_columns};
        const Lines<Sum> lines{work.b.data, padded<Sum>(kPieceLength)};
        const auto add_piece = [&](int k, int column, int depth, int columns) {
            Work<Sum> piece = work;
            piece.block = work.block.from(0, column).first(work.block.rows, columns);
            piece.k += k;
            piece.depth = std::min(depth, work.depth - k);
            piece.is_first = work.is_first && k == 0;
            piece.a = work.a.from(0, lanes_for(k));
            piece.sums = work.sums.from(0, column);
            routines().widen(b, by_columns ? piece.of_b().transposed() : piece.of_b(),
                             Panels<Sum>::one(lines));
            multiply(routines().widened, by_columns, piece, {lines.data, lines.stride});
        };
        const int depth = (by_columns ? kPieceLength : kPieceLines) * kDepthPerLane<Sum>;
        const int columns = by_columns ? kPieceLines : kPieceLength;
        for (int k = 0; k == 0 || k < work.depth; k += depth) {
            for (int column = 0; column < work.block.columns; column += columns) {
                add_piece(k, column, depth, columns);
            }
        }
    }
};

}  // namespace ck::cpu
