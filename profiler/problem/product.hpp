// The sums of products in a GEMM or a contraction, found from the names of the tensors' axes.
#pragma once

#include "problem/pattern.hpp"

namespace ck::profiler {

class Product {
  public:
    /// It sums over the axes of `a` that are not among `result_axes`.
    Product(TensorSpec a, TensorSpec b, std::string result_axes);

    /// How many products are in each sum.
    long_index_t depth() const { return summed_.element_count(); }
    /// The sum at `index` of the result.
    double at(const Pattern& a, const Pattern& b, const Extents& index) const;

  private:
    TensorSpec a_;
    TensorSpec b_;
    std::string result_axes_;
    TensorSpec summed_{};
};

}  // namespace ck::profiler
