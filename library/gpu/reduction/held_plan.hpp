// Which problems the held kernels take, and how they share them out.
#pragma once

#include "core/limits.hpp"
#include "core/reduction/problem.hpp"
#include "gpu/reduction/held_job.hpp"

namespace ck::gpu {

/// Then blocks can be counted in 32 bits.
inline constexpr int kMostHeldRows = 1 << 27;

struct HeldFacts {
    bool is_plain;
    /// Of a run, in elements.
    int width;
    /// That hold a row's edges.
    int fewest_members;
    int most_threads;
    int most_cluster_blocks;
};

Result<core::Plan> plan_held(const core::Reduction& problem, const HeldFacts& facts,
                             const runtime::Device& device);

HeldJob held_job(const core::Reduction& problem, const HeldFacts& facts,
                 const runtime::Device& device);

// Other kernels for rows along two kept axes at most use these too.

RowTensor row_tensor(const core::Reduction& problem, int tensor);
Divisor inner_rows_of(const core::Reduction& problem);

/// Whether they all fit in 32 bits.
bool has_short_strides(const core::Reduction& problem);
/// Whether there is no D, or one of x's type.
bool has_at_most_an_addend(const core::Reduction::Types& types);
/// Unless it is nothing, or the addition of a D.
core::Fault bad_prologue(const core::Epilogue& before);
/// Unless a softmax leaves y's old values unread.
core::Fault bad_softmax_beta(const core::Reduction& problem);

}  // namespace ck::gpu
