// Compares results with f64 values from the host, which are computed once for all candidates.
#pragma once

#include "harness/buffers.hpp"

namespace ck::profiler {

/// Limits on the check of each output.
struct Effort {
    long_index_t samples;
    double flops = HUGE_VAL;

    /// This much for all of the problem's outputs together.
    Effort shared_out(const Problem& problem) const {
        const long_index_t outputs = std::ssize(problem.outputs);
        return {std::max<long_index_t>(samples / outputs, 1), flops / static_cast<double>(outputs)};
    }
};

/// The checked elements of one output.
class OutputCheck {
  public:
    /// Checks the whole output if `effort` allows. Else it checks as many elements as that allows:
    /// at every corner, along the edges and at random.
    OutputCheck(const Output& output, Inputs inputs, Effort effort);

    const TensorSpec& tensor() const { return tensor_; }
    /// Where in the output the checked elements are, in rising order.
    Extents offsets() const;
    /// What is wrong with `values`, which come from `offsets()`. Empty if they are right.
    /// `slack` multiplies the tolerance.
    std::string fault(std::span<const double> values, double slack) const;

  private:
    struct Sample {
        long_index_t offset;
        long_index_t ordinal;
        double expected;
    };

    TensorSpec tensor_;
    double magnitude_;
    std::vector<Sample> samples_;
};

class Verifier {
  public:
    /// Gives the values of output number `output` at `offsets`.
    using Reader = std::function<std::vector<double>(std::size_t output, const Extents& offsets)>;

    Verifier(const Problem& problem, Inputs inputs, Effort effort);

    const std::vector<OutputCheck>& checks() const { return checks_; }
    /// What is wrong with the first output that is wrong. Empty if all are right.
    std::string fault(const Reader& read, double slack) const;
    /// The same for the outputs of set 0.
    std::string fault(const Buffers& buffers, double slack = 1) const;

  private:
    std::vector<OutputCheck> checks_;
};

}  // namespace ck::profiler
