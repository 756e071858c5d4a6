// A candidate that runs in this process.
#pragma once

#include "benchmark/timing/candidate.hpp"
#include "harness/bound_instance.hpp"

namespace ck::profiler {

/// Enqueues the op once, on one set of the arena's buffers.
using Call = std::function<void(int set, hipStream_t stream)>;

/// `slack` multiplies the tolerance of its check.
std::unique_ptr<Candidate> make_local_candidate(std::string name, std::shared_ptr<Arena> arena,
                                                Call call, double slack);

/// It has the name of the kernel that does the work. Throws if the instance refuses.
std::unique_ptr<Candidate> make_instance_candidate(const std::shared_ptr<BoundInstance>& instance,
                                                   const std::shared_ptr<Arena>& arena);

}  // namespace ck::profiler
