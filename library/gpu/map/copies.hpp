// Copies and conversions into contiguous rows, which have any alignment. A thread writes two
// aligned chunks of y. Where x is contiguous too, it reads the aligned pieces that hold each one,
// and shifts them. Patches would move such rows an element at a time, and give a small copy too few
// threads.
#pragma once

#include "core/map/sweep.hpp"
#include "gpu/map/outer_axes.hpp"

namespace ck::gpu {

inline constexpr int kCopyThreads = 256;
inline constexpr int kCopyChunks = 2;

/// Sizes and strides are in elements.
struct CopyJob {
    const void* x;
    void* y;
    /// From x's first element to its last, if its rows are contiguous. Else 0.
    long_index_t x_span;
    std::uint32_t x_column_stride;
    int row_length;
    /// With any padding that may be written.
    int y_row_length;
    int chunks;
    /// A chunk's number has three digits: its place among these rows, which is 0 unless x lies
    /// across them, its place in the row, and the rest of its row's number.
    Divisor near_rows;
    Divisor chunks_in_row;
    OuterAxes rows;
    OuterAxes::Strides x_strides;
    OuterAxes::Strides y_strides;
    core::ElementType x_type;
    core::ElementType through;
    core::ElementType y_type;
    bool negated;
};

/// What one launch does. Each job has blocks of its own.
struct CopyJobs {
    static constexpr int kMaxJobs = 16;

    /// Where each job's blocks start. After the last job, where they end.
    int first_blocks[kMaxJobs];
    int blocks;
    /// Those that may start before the previous kernel has ended.
    int early_blocks;
    CopyJob jobs[kMaxJobs];
};

/// Which of the kernel's forms a sweep needs. One that converts writes 16-bit floats.
struct CopyForm {
    int x_bytes;
    bool converts;

    bool operator==(const CopyForm&) const = default;
};

/// Launches the sweeps for which this kernel should be the fastest, and returns the others.
std::vector<core::Sweep> launch_row_copies(std::span<const core::Sweep> sweeps,
                                           const core::Launch& launch);

void launch_copy_jobs(const CopyJobs& jobs, CopyForm form, const core::Launch& launch);

}  // namespace ck::gpu
