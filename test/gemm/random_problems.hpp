// Seeded random sizes, strides and offsets for any family.
#pragma once

#include <random>

#include "gemm/family.hpp"
#include "gemm/problem.hpp"

namespace ck::test {

class RandomProblems {
  public:
    /// With `aligned`, strides and addresses are multiples of 16 bytes, though few sizes are.
    /// No size is much greater than `largest`.
    RandomProblems(unsigned seed, bool aligned, index_t largest)
        : engine_(seed), unit_(aligned ? kAligned : 1), largest_(largest) {}

    // The standard fixes the engine's output, but not a distribution's.
    index_t below(std::size_t limit) { return static_cast<index_t>(engine_() % limit); }

    Problem problem(const Family& family);

  private:
    bool one_in(std::size_t count) { return below(count) == 0; }

    Problem product(const Family& family);
    std::vector<index_t> lengths(int rank, index_t largest);
    /// `rank` counts the modes of a tensor of any strides.
    Storage output(int rank);
    Storage factor(int rank);
    Storage operand(int rank);

    std::mt19937 engine_;
    index_t unit_;
    index_t largest_;
    bool has_whole_vectors_ = false;
};

}  // namespace ck::test
