// What a back end gives the core: kernels that plan and launch a checked, simplified problem.
#pragma once

#include "runtime/runtime.hpp"

namespace ck::core {

struct Plan {
    /// The cost model's estimate. Instance 0 takes the kernel with the least.
    double microseconds = 0;
    std::size_t workspace_bytes = 0;
    /// The kernel's own choice among its ways to run, such as how far to split K.
    int variant = 0;
};

struct Launch {
    const runtime::Device& device;
    Plan plan;
    /// `plan.workspace_bytes` of junk, aligned to `runtime::kScratchAlignment`.
    std::byte* workspace;
    hipStream_t stream;
};

/// What runs a problem: a back end's kernel, or one that the core composes from those. Runners
/// are shared between threads and devices. They see only problems that `simplify` has returned and
/// that have something to write.
template <class Problem>
class Runner {
  public:
    virtual ~Runner() = default;

    /// The instance's type string: lower case, digits and underscores, and never changed.
    virtual std::string name() const = 0;
    /// Called for every kernel at each Run of instance 0, so it must be quick, and a kernel's must
    /// not allocate unless it refuses. Of a pointer, which may be null, it may ask only if it is a
    /// multiple of 16.
    virtual Result<Plan> plan(const Problem& problem, const runtime::Device& device) const = 0;
    /// Enqueues the work without waiting for the device or allocating. Throws if a launch fails.
    virtual void launch(const Problem& problem, const Launch& launch) const = 0;
    /// The name of the kernel that does the work.
    virtual std::string kernel_name(const Problem& /*problem*/, const Plan& /*plan*/,
                                    const runtime::Device& /*device*/) const {
        return name();
    }
};

template <class Problem>
class Kernel : public Runner<Problem> {
  public:
    /// A kernel that takes some types must also take them with A and B swapped, with fewer Ds, and
    /// with an E of the type of its sums.
    virtual bool takes(const typename Problem::Types& types) const = 0;
};

template <class Problem>
using Kernels = std::vector<std::shared_ptr<const Kernel<Problem>>>;

}  // namespace ck::core
