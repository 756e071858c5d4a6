// One thread's patch: where it lies in each tensor, and how its runs are read.
#pragma once

#include "gpu/map/patch_jobs.hpp"
#include "gpu/run.hpp"

namespace ck::gpu {

/// The indices that a patch has along one axis.
struct Side {
    int first;
    int spacing;
    int count;  ///< Or more than `kRunLength`.

    static CK_DEVICE Side of(const PatchAxis& axis, int index) {
        const int first = index * axis.pitch;
        const int spacing = axis.spacing.value();
        return {first, spacing, axis.spacing.quotient(axis.length - first + spacing - 1)};
    }
};

/// A patch in one tensor, as lines of one run each. Offsets wrap around beyond the tensor's end,
/// where nothing is moved.
struct PatchLines {
    std::uint32_t offset;
    std::uint32_t element_step;
    std::uint32_t line_step;
    /// In a tensor that wraps, how far along its row each line starts.
    int column;
};

class Patch {
  public:
    CK_DEVICE Patch(const PatchJobs& work, const PatchJob& job, int number)
        : work_(work), job_(job), plane_(number) {
        const int in_strip = job.strip_width.take_digit(plane_);
        const int row = job.strip_length.take_digit(plane_);
        const int column = job.strips.take_digit(plane_) * job.strip_width.value() + in_strip;
        exists_ = number < job.patches && column < job.along.sides;
        along_ = Side::of(job.along, column);
        across_ = Side::of(job.across, row);
    }

    CK_DEVICE bool exists() const { return exists_; }
    CK_DEVICE const PatchJob& job() const { return job_; }
    CK_DEVICE int width() const { return along_.count; }
    CK_DEVICE int height() const { return across_.count; }
    CK_DEVICE const PatchTensor& tensor(int index) const {
        return work_.tensors[job_.first_tensor + index];
    }

    CK_DEVICE PatchLines lines_in(const PatchTensor& tensor) const {
        int column = along_.first;
        std::uint32_t offset = across_.first * tensor.across_stride;
        if (tensor.wraps) {
            int row = column;
            column = job_.row_length.take_digit(row);
            offset += row * tensor.row_stride;
        }
        int plane = plane_;
        CK_NO_UNROLL
        for (int i = 0; i < job_.outer_rank; ++i) {
            offset += work_.outer_lengths[job_.first_axis + i].take_digit(plane) *
                      work_.outer_strides[tensor.first_stride + i];
        }
        return {.offset = offset + column * tensor.along_stride,
                .element_step = along_.spacing * tensor.along_stride,
                .line_step = across_.spacing * tensor.across_stride,
                .column = column};
    }

    /// The first `count` elements of a line.
    template <class Bits>
    CK_DEVICE Run<Bits> load(const PatchTensor& tensor, const PatchLines& lines, int line,
                             int count) const {
        const auto* data = static_cast<const Bits*>(tensor.data);
        std::uint32_t offset = lines.offset + line * lines.line_step;
        if (!tensor.wraps) {
            if (lines.element_step == 0) return Run<Bits>::load_one(data + offset, count);
            return Run<Bits>::load(data + offset, lines.element_step, count, tensor.access);
        }
        const int row_length = job_.row_length.value();
        const std::uint32_t to_next_row =
            tensor.row_stride - (row_length - 1) * tensor.along_stride;
        int left_in_row = row_length - lines.column;
        Bits elements[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            elements[i] = i < count ? load_global<Bits>(data + offset) : 0;
            const bool ends_row = --left_in_row == 0;
            offset += ends_row ? to_next_row : tensor.along_stride;
            if (ends_row) left_in_row = row_length;
        }
        Run<Bits> run{};
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) run.set(i, elements[i]);
        return run;
    }

  private:
    const PatchJobs& work_;
    const PatchJob& job_;
    int plane_;
    bool exists_;
    Side along_;
    Side across_;
};

}  // namespace ck::gpu
