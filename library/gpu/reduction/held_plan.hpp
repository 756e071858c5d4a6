// Which problems the held kernels take, and how they share them out.
#pragma once

#include "gpu/reduction/held_job.hpp"

namespace ck::gpu {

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

}  // namespace ck::gpu
