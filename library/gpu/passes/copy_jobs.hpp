// How copies are divided among threads. A thread moves a patch: up to 8 x 8 elements of the plane
// of a copy's axes 0 and 1.
#pragma once

#include "core/copy_plan.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {

inline constexpr int kCopyThreads = 128;

/// One of the plane's axes, cut into the sides of patches. Offsets along it fit in an `int`.
struct PatchAxis {
    int length;
    /// Side s has the indices s `pitch`, s `pitch` + `spacing`, and so on. One of the two is 1.
    int pitch;
    Divisor spacing;
    int sides;
    int from_stride;
    int to_stride;
};

struct OuterAxis {
    Divisor length;
    long_index_t from_stride;
    long_index_t to_stride;
};

/// A copy of fewer than 2^31 patches. The digits of a patch's number, lowest first, are its place
/// in a strip of a few sides along axis 0, its side along axis 1, its strip, and its outer indices.
struct CopyJob {
    const void* from;
    void* to;
    core::ElementType from_type;
    core::ElementType through;
    core::ElementType to_type;
    bool negated;
    bool converts;
    /// Runs are written along axis 0. They are read along axis 1 if so, and else along axis 0.
    bool transposes;
    Access from_access;
    Access to_access;
    int patches;
    PatchAxis along;
    PatchAxis across;
    Divisor strip_width;
    Divisor strip_length;
    Divisor strips;
    /// In `CopyJobs::axes`.
    int first_axis;
    int end_axis;
};

/// What one launch does. Each job has blocks of its own.
struct CopyJobs {
    static constexpr int kMaxJobs = 8;

    /// Where each job's blocks start, and then where the last one's end.
    int first_blocks[kMaxJobs + 1];
    int count;
    CopyJob jobs[kMaxJobs];
    OuterAxis axes[core::Copy::kMaxRank];
};

/// Turns copies into jobs, and launches one kernel for as many of them as its argument holds.
class CopyQueue {
  public:
    using Enqueue = void (*)(const CopyJobs& jobs, const core::Launch& launch);

    CopyQueue(Enqueue enqueue, const core::Launch& launch) : enqueue_(enqueue), launch_(launch) {}

    void add(const core::Copy& unordered);
    /// Launches the jobs that are still waiting.
    void flush();

  private:
    void add_job(const core::Copy& copy);

    Enqueue enqueue_;
    const core::Launch& launch_;
    CopyJobs waiting_{};
};

}  // namespace ck::gpu
