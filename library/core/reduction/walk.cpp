#include "core/reduction/walk.hpp"

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/reduction/problem.hpp"

namespace ck::core {
namespace {

using enum Reduction::Tensor;

/// The first axis along which x moves, or else the first of all. Its strides must fit in 32 bits.
/// With none it is -1.
int inner_axis_of(const Reduction& problem) {
    if (problem.rank == 0) return -1;
    int inner = 0;
    while (inner < problem.rank && problem.axes[inner].strides[kX] == 0) ++inner;
    if (inner == problem.rank || problem.axes[0].length == 0) inner = 0;
    return std::ranges::max(problem.axes[inner].strides) <= kMaxIndex ? inner : -1;
}

bool is_worth_folding(const Reduction& problem, int inner) {
    // From this length on, a line is mostly whole cache lines.
    constexpr int kLongLineBytes = 256;
    // A partial result for each column must cost less than its elements.
    constexpr int kFewestLines = 32;
    if (inner < 0 || inner + 1 == problem.rank) return false;
    const Reduction::Axis& line = problem.axes[inner];
    const Reduction::Axis& next = problem.axes[inner + 1];
    if (!line.is_reduced || next.is_reduced || line.length == 0) return false;
    for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
        if (!is_per_row(problem.types.kind, tensor) && !nests(next, line, tensor)) return false;
    }
    return line.length * facts_of(problem.types.tensors[kX]).bytes < kLongLineBytes &&
           row_length(problem) >= kFewestLines * line.length;
}

/// Whether every line of x starts on a multiple of `elements`, if the first does.
bool keeps_alignment(const Reduction& problem, unsigned left_out, int elements) {
    for (int i = 0; i < problem.rank; ++i) {
        if ((left_out >> i & 1) == 0 && problem.axes[i].strides[kX] % elements != 0) return false;
    }
    return true;
}

}  // namespace

Walk::Walk(const Reduction& problem, const Options& options)
    : run_length_(options.run_length),
      run_shift_(std::countr_zero<unsigned>(run_length_)),
      row_length_(core::row_length(problem)) {
    const int inner = inner_axis_of(problem);
    Reduction::Axis line = inner < 0 ? Reduction::Axis{1, true, {}} : problem.axes[inner];
    unsigned left_out = inner < 0 ? 0 : 1U << inner;
    if (options.may_fold && is_worth_folding(problem, inner)) {
        const Reduction::Axis& next = problem.axes[inner + 1];
        columns_in_row_ = LongDivisor(line.length);
        line.length *= next.length;
        line.is_reduced = false;
        for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
            if (is_per_row(problem.types.kind, tensor)) line.strides[tensor] = next.strides[tensor];
        }
        left_out |= 2U << inner;
    }
    goes_across_ = !line.is_reduced;
    line_length_ = line.length;
    std::ranges::copy(line.strides, inner_strides_);
    if (goes_across_) rows_in_line_ = LongDivisor(line.length / columns_in_row());

    const int x_bytes = facts_of(problem.types.tensors[kX]).bytes;
    const int aligned = std::clamp(options.alignment / x_bytes, 1, run_length_);
    x_phase_ =
        static_cast<int>(std::bit_cast<std::uintptr_t>(problem.data[kX]) / x_bytes % aligned);
    const bool is_contiguous = line.strides[kX] == 1;
    const bool is_aligned = x_phase_ == 0 && keeps_alignment(problem, left_out, aligned);
    // In a short line, the cut would cost more than the whole runs gain.
    const bool is_long = line.length >= long_index_t{4} * run_length_;
    if (!goes_across_ && is_contiguous && !is_aligned && is_long) lead_mask_ = aligned - 1;

    const long_index_t runs = ceil_div(line.length + lead_mask_, run_length_);
    runs_in_line_ = LongDivisor(std::max<long_index_t>(runs, 1));
    slots_ = take_axes(problem, false, left_out) * (goes_across_ ? runs : 1);
    kept_rank_ = rank_;
    const long_index_t lines = take_axes(problem, true, left_out);
    steps_ = lines * (goes_across_ ? 1 : runs);
    has_one_line_ = lines == 1;
    if (is_contiguous && (is_aligned || (lead_mask_ != 0 && has_one_line_))) find_whole_runs();
}

void Walk::find_whole_runs() {
    const Axis* reduced = &axes_[kept_rank_];
    const int reduced_rank = rank_ - kept_rank_;
    const bool has_tails = !goes_across_ && !has_one_line_ && line_length_ % run_length_ != 0;
    if (steps_ == 0 || steps_ >= 1 << 30 || has_tails || reduced_rank > (goes_across_ ? 2 : 1))
        return;

    has_whole_runs_ = true;
    const long_index_t turn = (goes_across_ ? reduced[0].length : runs_in_line_).value();
    steps_in_turn_ = Divisor(static_cast<int>(turn));
    step_stride_ = goes_across_ ? reduced[0].strides[kX] : run_length_;
    if (turn < steps_) turn_stride_ = reduced[reduced_rank - 1].strides[kX] - turn * step_stride_;
}

/// Appends those axes, but for the bits of `left_out`, and returns the product of their lengths.
long_index_t Walk::take_axes(const Reduction& problem, bool reduced, unsigned left_out) {
    const int first = rank_;
    long_index_t count = 1;
    for (int i = 0; i < problem.rank; ++i) {
        const Reduction::Axis& axis = problem.axes[i];
        if (axis.is_reduced != reduced || (left_out >> i & 1) != 0) continue;
        axes_[rank_].length = LongDivisor(axis.length);
        std::ranges::copy(axis.strides, axes_[rank_++].strides);
        count *= axis.length;
    }
    if (rank_ == first) axes_[rank_++] = {};
    return count;
}

}  // namespace ck::core
