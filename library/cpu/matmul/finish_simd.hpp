// From sums to E. Included once for each instruction set.
#include <span>

#include "core/matmul/problem.hpp"
#include "cpu/matmul/plain_simd.hpp"
#include "cpu/matmul/widen_simd.hpp"
#include "cpu/vector_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

template <class T, class Sum>
HWY_INLINE void write_rows(Lines<const Sum> from, core::Matrix<T*> to, int rows, int columns) {
    const int wide = to.column_stride == 1 ? columns - columns % kTileColumns<Sum> : 0;
    CK_KEEP_LOOP
    for (int row = 0; wide > 0 && row < rows; ++row) {
        T* line = to.data + to.offset(row, 0);
        for (int column = 0; column < wide; column += kTileColumns<Sum>) {
            CK_UNROLL_FULLY
            for (int v = 0; v < kTileVectors; ++v) {
                store(load(from[row] + column + v * kLanes<Sum>), line + column + v * kLanes<Sum>);
            }
        }
    }
    // Downwards, the rows share one mask, and fill the cache lines of a column-major E.
    for (int column = wide; column < columns; column += kLanes<Sum>) {
        CK_KEEP_LOOP
        for (int row = 0; row < rows; ++row) {
            store(load(from[row] + column), to.data + to.offset(row, column), to.column_stride,
                  columns - column);
        }
    }
}

/// Rounds `values` to a block of E.
template <class Sum>
HWY_NOINLINE void write(const core::Matmul& problem, const Block& block, Lines<const Sum> values) {
    const auto write_as = [&]<class T>() HWY_ATTR {
        write_rows(values, corner_of<T>(problem.e, block), block.rows, block.columns);
    };
    if constexpr (is_same_v<Sum, double>) {
        write_as.template operator()<double>();
    } else {
        with_one_of<half_t, bhalf_t, float, std::int8_t, std::int32_t, f8_t, bf8_t>(problem.types.e,
                                                                                    write_as);
    }
}

/// A few vectors that share the branch of a step.
template <class Sum>
using Run = Sum[kTileColumns<Sum>];

/// One step on a run, whose vector v has its operand at `operand(v)`.
template <class Sum, class Operand>
HWY_INLINE void apply_to_run(const core::Step& step, Run<Sum>& run, const Operand& operand) {
    using Math = std::conditional_t<is_same_v<Sum, float>, VectorMath, core::PreciseMath>;
    core::apply_any_step<Math, core::StepSet::Matmul>(step, run, [&](Run<Sum>& d) HWY_ATTR {
        CK_UNROLL_FULLY
        for (int v = 0; v < kTileVectors; ++v) store(load(operand(v)), d + v * kLanes<Sum>);
    });
}

/// One step on a block. Runs lie along the rows of whole tiles, and down the columns of the rest.
/// Blocks begin at whole tiles, so an element meets the same code however E is cut.
template <class Sum>
[[gnu::flatten]] HWY_NOINLINE void apply_step(core::Step step, Lines<Sum> values,
                                              Lines<const Sum> operand, int rows, int columns) {
    const int wide = columns - columns % kTileColumns<Sum>;
    for (int row = 0; wide > 0 && row < rows; ++row) {
        for (int column = 0; column < wide; column += kTileColumns<Sum>) {
            apply_to_run<Sum>(step, *reinterpret_cast<Run<Sum>*>(values[row] + column),
                              [&](int v) { return operand[row] + column + v * kLanes<Sum>; });
        }
    }
    for (int column = wide; column < columns; column += kLanes<Sum>) {
        for (int first = 0; first < rows; first += kTileVectors) {
            // Past the last row, that row repeats.
            const auto row = [&](int v) { return std::min(first + v, rows - 1); };
            HWY_ALIGN Run<Sum> run;
            CK_UNROLL_FULLY
            for (int v = 0; v < kTileVectors; ++v)
                store(load(values[row(v)] + column), run + v * kLanes<Sum>);
            apply_to_run<Sum>(step, run, [&](int v) { return operand[row(v)] + column; });
            CK_UNROLL_FULLY
            for (int v = 0; v < kTileVectors; ++v)
                store(load(run + v * kLanes<Sum>), values[row(v)] + column);
        }
    }
}

/// Runs the epilogue in place, a step at a time. `spare` has room for the block.
template <class Sum>
void apply_steps(const core::Matmul& problem, const Block& block, Lines<Sum> values,
                 Lines<Sum> spare) {
    int d = 0;
    for (const core::Step& step : std::span(problem.epilogue.steps, problem.epilogue.count)) {
        Lines<const Sum> operand = spare;
        if (reads_operand(step.kind)) {
            const bool is_one_row = problem.ds[d].row_stride == 0;
            widen({problem.types.ds[d], problem.ds[d]},
                  block.first(is_one_row ? 1 : block.rows, block.columns), Panels<Sum>::one(spare));
            if (is_one_row) operand.stride = 0;
            ++d;
        }
        apply_step(step, values, operand, block.rows, block.columns);
    }
}

/// The columns from `first` up to `end`, in tiles of `kRows` x `kVectors`. Only one of one vector
/// may be ragged.
template <class T, int kRows, int kVectors>
[[gnu::flatten]] HWY_NOINLINE void finish_plain(const core::Matmul& problem, const Block block,
                                                Lines<const float> sums, int first, int end) {
    for (int row = 0; row < block.rows; row += kRows) {
        // Past the last row, that row repeats.
        long_index_t rows[kRows];
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) rows[r] = block.row + std::min(row + r, block.rows - 1);
        CK_KEEP_LOOP
        for (int column = first; column < end; column += kVectors * kLanes<float>) {
            Vector<float> tile[kRows][kVectors];
            CK_UNROLL_FULLY
            for (int i = 0; i < kRows * kVectors; ++i) {
                tile[i / kVectors][i % kVectors] = load(sums[rows[i / kVectors] - block.row] +
                                                        column + i % kVectors * kLanes<float>);
            }
            finish_vectors<T>(tile, problem, rows, block.column + column,
                              kVectors > 1 ? kLanes<float> : end - column);
        }
    }
}

/// Works in pieces that stay in the L1 cache. Each reads its Ds before it writes E, so a D may be E
/// itself.
template <std::floating_point Sum>
void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    if (problem.epilogue.count == 0) return write<Sum>(problem, block, sums);
    if constexpr (is_same_v<Sum, float>) {
        const auto plain = [&]<class T>() HWY_ATTR {
            const int wide = block.columns - block.columns % kTileColumns<Sum>;
            if (wide > 0)
                finish_plain<T, kTileRows / 2, kTileVectors>(problem, block, sums, 0, wide);
            if (wide < block.columns)
                finish_plain<T, kTileRows, 1>(problem, block, sums, wide, block.columns);
        };
        if (is_plain(problem) && with_one_of<half_t, bhalf_t, float>(problem.types.e, plain))
            return;
    }
    constexpr int kWidest = 8 * kTileColumns<Sum>;
    HWY_ALIGN Sum spare[kTileRows * kWidest];
    const int width = std::min(round_up(block.columns, kLanes<Sum>), kWidest);
    const int height = kTileRows * kWidest / width;
    for (int row = 0; row < block.rows; row += height) {
        for (int column = 0; column < block.columns; column += width) {
            const Block piece = block.from(row, column).first(height, width);
            apply_steps<Sum>(problem, piece, sums.from(row, column), {spare, width});
            write<Sum>(problem, piece, sums.from(row, column));
        }
    }
}

template <class T>
void add_integers(Lines<Integer> sums, const Block& size, core::Matrix<const T*> d, bool negated) {
    for (int row = 0; row < size.rows; ++row) {
        for (int column = 0; column < size.columns; column += kLanes<Integer>) {
            const auto sum = load(sums[row] + column);
            const auto operand = load_integers(d.data + d.offset(row, column), d.column_stride,
                                               size.columns - column);
            store(negated ? hn::Sub(sum, operand) : hn::Add(sum, operand), sums[row] + column);
        }
    }
}

/// Takes the integer steps in place, and leaves any others to f32.
template <std::same_as<Integer> Sum>
void finish(const core::Matmul& problem, const Block& block, Lines<Sum> sums) {
    const int steps = core::integer_steps(problem);
    for (int d = 0; d < steps; ++d) {
        with_one_of<std::int8_t, std::int32_t>(problem.types.ds[d], [&]<class T>() HWY_ATTR {
            add_integers(sums, block, corner_of<const T>(problem.ds[d], block),
                         problem.epilogue.steps[d].p < 0);
        });
    }
    if (steps == problem.epilogue.count && problem.types.e == core::ElementType::I32) {
        return write_rows<Sum, Sum>(sums, corner_of<Sum>(problem.e, block), block.rows,
                                    block.columns);
    }

    const Lines<float> reals{reinterpret_cast<float*>(sums.data), sums.stride};
    for (int row = 0; row < block.rows; ++row) {
        for (int column = 0; column < block.columns; column += kLanes<Sum>) {
            store(decode<std::int32_t>(load(sums[row] + column)), reals[row] + column);
        }
    }
    core::Matmul rest = problem;
    std::shift_left(rest.epilogue.steps, std::end(rest.epilogue.steps), steps);
    std::shift_left(rest.ds, std::end(rest.ds), steps);
    std::shift_left(rest.types.ds, std::end(rest.types.ds), steps);
    rest.epilogue.count -= steps;
    finish(rest, block, reals);
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
