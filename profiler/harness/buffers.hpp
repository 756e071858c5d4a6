// A problem's tensors in device memory, in one or more sets that hold different values.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "problem/problem.hpp"

namespace ck::profiler {

class Buffers {
  public:
    /// Each tensor of each set starts its `lead_bytes` past a multiple of this many.
    static constexpr int kAlignment = 256;

    /// Throws if there is no device, or if the tensors do not fit it.
    Buffers(const Problem& problem, Fill fill, int set_count);

    int set_count() const { return static_cast<int>(sets_.size()); }
    const Pointers& set(int number) const { return sets_.at(number); }
    /// What the inputs of set 0 hold.
    Inputs patterns() const { return patterns_; }

    /// Fills the outputs of set 0 with NaN, so that an element left unwritten is wrong.
    void poison_outputs() const;
    /// Waits for the device, and gives an output of set 0 at `offsets`, which must rise.
    std::vector<double> read_output(std::size_t number, const Extents& offsets) const;

  private:
    std::vector<TensorSpec> outputs_;
    std::vector<Pattern> patterns_;
    std::vector<DeviceMem> memory_;
    std::vector<Pointers> sets_;
};

}  // namespace ck::profiler
