// The order in which kernels visit a simplified reduction's elements.
//
// They take runs of neighbours along the inner axis, where x's elements lie closest. A slot is the
// rows that one run touches, and a slot's steps are all its runs:
//
//   along    The inner axis is reduced. A slot is one row.
//   across   The inner axis is kept. A slot is a run of rows, and a step is one element of each.
//
// A short reduced axis inside a kept one, like a group's channels in NHWC, may be folded into it.
// The walk then goes across, through whole cache lines, and several of its columns make one row.
#pragma once

#include "ck/core/reduction.hpp"
#include "core/arithmetic.hpp"
#include "core/device_code.hpp"
#include "core/long_divisor.hpp"

namespace ck::core {

/// Where a run starts, and how many of its elements exist.
struct RunPlace {
    long_index_t kept;     ///< Counts through the kept axes other than the inner one.
    long_index_t reduced;  ///< Likewise.
    long_index_t column;   ///< Along the inner axis.
    int count;
};

/// The steps from `first` up to `end` are whole runs of x, contiguous and aligned. Each starts at
/// `offset + Walk::whole_offset(step)`.
struct WholeRuns {
    int first;
    int end;
    long_index_t offset;
};

class Walk {
  public:
    struct Options {
        int run_length;  ///< A power of two
        bool may_fold = false;
        /// Going along, a line's first run is cut short if that starts the others on a multiple of
        /// this many bytes of x.
        int alignment = 1;
    };

    Walk(const Reduction& problem, const Options& options);

    CK_INLINE bool goes_across() const { return goes_across_; }
    CK_INLINE long_index_t slots() const { return slots_; }
    CK_INLINE long_index_t steps() const { return steps_; }
    CK_INLINE long_index_t row_length() const { return row_length_; }
    /// Of the inner axis.
    CK_INLINE long_index_t line_length() const { return line_length_; }
    CK_INLINE long_index_t stride(int tensor) const { return inner_strides_[tensor]; }
    /// More than 1 if the walk is folded.
    CK_INLINE long_index_t columns_in_row() const { return columns_in_row_.value(); }

    /// The part of a place that all of a slot's steps share. Past the last slot, its count is 0.
    CK_INLINE RunPlace start(long_index_t slot) const {
        if (slot >= slots_) return {};
        if (!goes_across_) return {slot, 0, 0, 1};
        const auto [kept, run] = runs_in_line_.divide(slot);
        return cut({kept, 0, run * run_length_, run_length_});
    }

    /// Past the last step, its count is 0.
    CK_INLINE RunPlace at(RunPlace start, long_index_t step) const {
        const bool exists = start.count > 0 && step < steps_;
        if (goes_across_) return {start.kept, step, start.column, exists ? start.count : 0};
        const auto [reduced, run] =
            has_one_line_ ? LongDivisor::Division{0, step} : runs_in_line_.divide(step);
        RunPlace place{start.kept, reduced, run * run_length_, exists ? run_length_ : 0};
        if (lead_mask_ != 0) {
            const int lead = lead_of(offset({start.kept, reduced, 0, 0}, Reduction::kX));
            place.count -= run == 0 ? lead : 0;
            place.column -= run == 0 ? 0 : lead;
        }
        return cut(place);
    }

    /// Not unless a slot's steps go along two axes at most, and are fewer than 2^30.
    CK_INLINE bool has_whole_runs() const { return has_whole_runs_; }
    /// Then no line has a first run that is cut short.
    CK_INLINE bool has_aligned_lines() const { return lead_mask_ == 0; }
    CK_INLINE WholeRuns whole_runs(const RunPlace& start) const {
        const long_index_t first = offset(start, Reduction::kX);
        const int lead = lead_of(first);
        long_index_t end = !goes_across_ || start.count == run_length_ ? steps_ : 0;
        if (!goes_across_ && has_one_line_) end = (line_length_ + lead) >> run_shift_;
        return {lead > 0 ? 1 : 0, static_cast<int>(end), first - lead};
    }
    CK_INLINE long_index_t whole_offset(int step) const {
        return step * step_stride_ + steps_in_turn_.quotient(step) * turn_stride_;
    }

    /// Of a run's first element.
    CK_INLINE long_index_t offset(const RunPlace& place, int tensor) const {
        return kept_offset(place.kept, tensor) + offset_in_slot(place, tensor);
    }
    /// The two parts of that.
    CK_INLINE long_index_t kept_offset(long_index_t kept, int tensor) const {
        return offset_along(0, kept_rank_, kept, tensor);
    }
    CK_INLINE long_index_t offset_in_slot(const RunPlace& place, int tensor) const {
        return offset_along(kept_rank_, rank_, place.reduced, tensor) +
               place.column * inner_strides_[tensor];
    }

    /// Rows are numbered along the inner axis first. This counts each column of a folded row apart.
    CK_INLINE long_index_t column_number(const RunPlace& start) const {
        return goes_across_ ? start.kept * line_length_ + start.column : start.kept;
    }
    CK_INLINE long_index_t row_of(long_index_t column_number) const {
        return columns_in_row_.divide(column_number).quotient;
    }
    /// Where a row is in the tensors that have one element for each.
    CK_INLINE RunPlace place_of_row(long_index_t row) const {
        const auto [kept, column] = rows_in_line_.divide(row);
        return {kept, 0, column, 1};
    }

  private:
    struct Axis {
        LongDivisor length;
        long_index_t strides[Reduction::kTensorCount];
    };

    CK_INLINE RunPlace cut(RunPlace place) const {
        const long_index_t left = line_length_ - place.column;
        if (left < place.count) place.count = static_cast<int>(left);
        return place;
    }

    /// How far a line that starts at `offset` is past a place of alignment.
    CK_INLINE int lead_of(long_index_t offset) const {
        return (x_phase_ + static_cast<unsigned>(offset)) & lead_mask_;
    }

    CK_INLINE long_index_t offset_along(int first, int end, long_index_t index, int tensor) const {
        long_index_t offset = 0;
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
        CK_NO_UNROLL
#endif
        for (int axis = first; axis < end - 1; ++axis) {
            const auto [quotient, remainder] = axes_[axis].length.divide(index);
            offset += remainder * axes_[axis].strides[tensor];
            index = quotient;
        }
        return offset + index * axes_[end - 1].strides[tensor];
    }

    long_index_t take_axes(const Reduction& problem, bool reduced, unsigned left_out);
    void find_whole_runs();

    bool goes_across_;
    bool has_one_line_;
    bool has_whole_runs_ = false;
    int run_length_;
    int run_shift_;
    int lead_mask_ = 0;
    int x_phase_ = 0;
    int kept_rank_;
    int rank_ = 0;
    long_index_t slots_;
    long_index_t steps_;
    /// After each turn of its first axis, a slot's walk moves on by `turn_stride_` more.
    Divisor steps_in_turn_;
    long_index_t step_stride_ = 0;
    long_index_t turn_stride_ = 0;
    long_index_t row_length_;
    long_index_t line_length_;
    LongDivisor runs_in_line_;
    LongDivisor rows_in_line_;
    LongDivisor columns_in_row_;
    /// For a tensor with one element for each row, the stride from row to row.
    long_index_t inner_strides_[Reduction::kTensorCount];
    /// The kept ones and then the reduced ones, fastest first, and at least one of each.
    Axis axes_[Reduction::kMaxRank + 1];
};

/// A problem as its kernels take it.
struct ReductionJob {
    ReductionJob(const Reduction& problem, const Walk::Options& options)
        : types(problem.types), walk(problem, options), formula(problem.formula) {
        std::ranges::copy(problem.data, data);
    }

    CK_INLINE bool has(int tensor) const { return data[tensor] != nullptr; }

    Reduction::Types types;
    void* data[Reduction::kTensorCount];
    Walk walk;
    Reduction::Formula formula;
};

}  // namespace ck::core
