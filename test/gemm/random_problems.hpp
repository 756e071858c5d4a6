// Seeded random sizes, strides and offsets for any family.
#pragma once

#include "gemm/family.hpp"
#include "gemm/problem.hpp"
#include "support/dice.hpp"

namespace ck::test {

class RandomProblems {
  public:
    /// No size is much greater than `largest`.
    RandomProblems(Dice& dice, index_t largest) : dice_(dice), largest_(largest) {}

    Problem problem(const Family& family);

  private:
    Problem product(const Family& family);
    std::vector<index_t> lengths(int rank, index_t largest);
    /// `rank` counts the modes of a tensor of any strides.
    Storage output(int rank);
    Storage factor(int rank);
    Storage operand(int rank);

    Dice& dice_;
    index_t largest_;
    /// Of strides and addresses, though few sizes are its multiples.
    index_t unit_ = 1;
    bool has_whole_vectors_ = false;
};

}  // namespace ck::test
