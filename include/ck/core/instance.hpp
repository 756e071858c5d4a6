// The boundary of the shared library: problems go in as plain data, and instances run them.
#pragma once

#include "ck/stream_config.hpp"

namespace ck::core {

/// One entry of a factory's list. It is immutable, and lives as long as the library.
template <class Problem>
class Instance {
  public:
    /// Stable across runs and builds, and distinct within a list.
    virtual std::string name() const = 0;
    /// Why this instance cannot run `problem` on the current device. Empty if it can.
    virtual std::string refusal(const Problem& problem) const = 0;
    /// The name of the instance that does the work: instance 0 hands it to another.
    virtual std::string kernel_name(const Problem& problem) const = 0;
    virtual std::size_t workspace_bytes(const Problem& problem) const = 0;
    /// As `BaseInvoker::Run`. `workspace` is null, or holds `workspace_bytes(problem)`.
    virtual float run(const Problem& problem, void* workspace,
                      const StreamConfig& config) const = 0;

    virtual ~Instance() = default;
};

}  // namespace ck::core
