// Compares a result with f64 values from the host, which are computed once for all candidates.
#pragma once

#include "common/buffers.hpp"

namespace ck::profiler {

class Verifier {
  public:
    /// Checks the whole output if it has at most `samples` elements. Else it checks about that
    /// many: at every corner, along the edges and at random.
    Verifier(const Problem& problem, std::span<const Pattern> inputs, long_index_t samples);

    /// Where in the output the checked elements are.
    const Extents& offsets() const { return offsets_; }
    /// What is wrong with `values`, which come from `offsets()`. Empty if they are right.
    /// `slack` multiplies the tolerance.
    std::string fault(std::span<const double> values, double slack = 1) const;
    /// The same for the output of set 0.
    std::string fault(const Buffers& buffers, double slack = 1) const {
        return fault(buffers.read_output(offsets_), slack);
    }

  private:
    TensorSpec output_;
    Extents ordinals_;
    Extents offsets_;
    std::vector<double> expected_;
};

}  // namespace ck::profiler
