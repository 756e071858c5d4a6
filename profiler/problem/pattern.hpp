// The contents of an input: a block of random values, repeated through its memory. The host keeps
// only the block, so gigabytes of input cost milliseconds to make.
#pragma once

#include "problem/tensor.hpp"

namespace ck::profiler {

/// In the order of CK's codes.
enum class Fill : std::uint8_t { Zeros, Integers, Reals };

/// Steps through a pattern without a division for each value.
struct Walk {
    std::span<const double> block;
    std::size_t position;
    std::size_t step;

    double next() {
        const double value = block[position];
        position += step;
        if (position >= block.size()) position -= block.size();
        return value;
    }
};

/// The sum of `count` products.
double dot(Walk left, Walk right, long_index_t count);

class Pattern {
  public:
    /// Each `ordinal` among a problem's inputs has its own values, and each of the first seven
    /// its own period.
    Pattern(const TensorSpec& tensor, std::size_t ordinal, Fill fill);

    /// One period, as the op reads it: rounded to the tensor's type, and then to its precision.
    const std::vector<double>& block() const { return block_; }
    double at(long_index_t offset) const { return block_[offset % block_.size()]; }
    std::vector<double> at(const Extents& offsets) const;
    /// The values at `offset`, `offset + stride` and so on.
    Walk walk(long_index_t offset, long_index_t stride) const {
        return {
            .block = block_, .position = offset % block_.size(), .step = stride % block_.size()};
    }
    /// Fills `bytes` of device memory, and may return before that has finished.
    void write(void* device, std::size_t bytes) const;

  private:
    std::vector<std::byte> stored_;
    std::vector<double> block_;
};

}  // namespace ck::profiler
