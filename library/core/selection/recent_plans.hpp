// Asking every kernel for a plan takes longer than many kernels run, so each thread remembers the
// cost model's latest choices.
#pragma once

#include <optional>

#include "core/kernel.hpp"
#include "core/tuning/fields.hpp"

namespace ck::core {

/// A number that no other instance has had, which an address would not be.
std::uint64_t new_instance_id();

/// One question to the calling thread's memory, which must not be asked another meanwhile. Only the
/// same instance, device and fields get an answer: they are compared in full.
class RecentPlan {
  public:
    struct Choice {
        /// A `Runner` of the instance's kind of problem.
        const void* runner;
        Plan plan;
    };

    RecentPlan(std::uint64_t instance_id, const runtime::Device& device, ProblemPointer problem);

    std::optional<Choice> find() const;
    void keep(const Choice& choice) const;

  private:
    struct Memory;

    /// Null once the thread is ending.
    Memory* memory_;
};

}  // namespace ck::core
