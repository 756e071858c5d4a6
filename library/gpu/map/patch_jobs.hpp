// How sweeps are divided among threads. A thread maps a patch: up to 8 x 8 elements of the plane of
// axes 0 and 1, as 8 lines along axis 0.
#pragma once

#include "core/map/sweep.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {

inline constexpr int kPatchThreads = 128;

/// One of the plane's axes, cut into the sides of patches.
struct PatchAxis {
    int length;
    /// Side s has the indices s `pitch`, s `pitch` + `spacing`, and so on. One of the two is 1.
    int pitch;
    Divisor spacing;
    int sides;
};

/// Every offset in it fits in an `int`.
struct PatchTensor {
    void* data;
    std::uint32_t along_stride;
    std::uint32_t across_stride;
    /// Where axis 0 joins several rows that do not follow on in this tensor, their stride.
    std::uint32_t row_stride;
    bool wraps;
    core::ElementType type;
    Access access;
    /// In `PatchJobs::outer_strides`.
    std::uint8_t first_stride;
};

/// A sweep of fewer than 2^31 patches. The digits of a patch's number, lowest first, are its place
/// in a strip of a few sides along axis 0, its side along axis 1, its strip, and its outer indices.
struct PatchJob {
    core::ElementType through;
    bool negated;
    bool converts;
    /// Whether x is read along axis 1. All else moves along axis 0.
    bool transposes;
    int patches;
    PatchAxis along;
    PatchAxis across;
    /// Of the rows that axis 0 joins.
    Divisor row_length;
    Divisor strip_width;
    Divisor strip_length;
    Divisor strips;
    /// In the lists of `PatchJobs`.
    int first_tensor;
    int tensor_count;
    int first_axis;
    int outer_rank;
};

/// What one launch does. Each job has blocks of its own.
struct PatchJobs {
    static constexpr int kMaxJobs = 8;
    static constexpr int kMaxTensors = 16;
    static constexpr int kMaxStrides = core::Map::kMaxRank * core::Map::kTensorCount;

    /// Where each job's blocks start, and then where the last one's end.
    int first_blocks[kMaxJobs + 1];
    int count;
    /// Those that may start before the previous kernel has ended.
    int early_blocks;
    core::Epilogue steps;
    PatchJob jobs[kMaxJobs];
    PatchTensor tensors[kMaxTensors];
    Divisor outer_lengths[core::Map::kMaxRank];
    std::uint32_t outer_strides[kMaxStrides];
};

/// Turns sweeps into jobs, and launches one kernel for as many of them as its argument holds.
class PatchQueue {
  public:
    using Enqueue = void (*)(const PatchJobs& jobs, const core::Launch& launch);

    PatchQueue(Enqueue enqueue, const core::Launch& launch) : enqueue_(enqueue), launch_(launch) {}

    void add(const core::Sweep& sweep);
    /// Launches the jobs that are still waiting.
    void flush();

  private:
    /// How much of each list of `PatchJobs` is taken.
    struct Used {
        int tensors = 0;
        int axes = 0;
        int strides = 0;
    };

    /// Each line of the job is `rows` of the sweep's rows along axis 0, which must divide axis 1.
    void add_job(const core::Sweep& sweep, int rows = 1);

    Enqueue enqueue_;
    const core::Launch& launch_;
    PatchJobs waiting_{};
    Used used_;
};

}  // namespace ck::gpu
