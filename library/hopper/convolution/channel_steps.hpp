// An epilogue may start with more steps on each channel than the straight line has, as a batchnorm
// does, or with Ds of other types. If those are additions, then products, then additions, a small
// kernel gathers each kind into one value for each channel, and a sum x becomes (x + a) b + c.
#pragma once

#include "core/matmul/problem.hpp"
#include "hopper/convolution/params.hpp"

namespace ck::hopper {

class ChannelSteps {
  public:
    /// Nothing unless they are all that keeps `problem` off the straight line.
    static std::optional<ChannelSteps> of(const core::Matmul& problem);

    /// The problem with the other steps.
    const core::Matmul& rest() const { return parts_.back(); }
    std::size_t workspace_bytes() const;
    /// Writes the table to the workspace.
    ChannelTable launch(const core::Launch& launch) const;

  private:
    /// A tile may reach this far beyond the last channel.
    long_index_t pitch() const { return round_up(rest().n, 2) + 256; }

    /// The epilogue in pieces.
    std::array<core::Matmul, ChannelTable::kPlanes + 1> parts_;
};

}  // namespace ck::hopper
