// Reduce, softmax and normalisation, each as a description that gives a `Problem`.
#pragma once

#include "ck/utility/reduction_enums.hpp"
#include "ops/op.hpp"

namespace ck::profiler {

/// A tensor x, and which of its axes are reduced.
struct Rows {
    /// With no strides it is packed. Throws if the lists do not agree.
    Rows(ElementType type, const Extents& lengths, const Extents& strides, const Extents& dims);

    /// The places of the reduced axes.
    Extents dims() const;

    TensorSpec x;
    std::string reduced;
    std::string kept;
    long_index_t length = 1;
};

struct Blend {
    double alpha = 1;
    double beta = 0;
};

struct Fold {
    ReduceTensorOp op;
    ElementType sums;
    ElementType result;
    bool has_indices = false;
};

struct Normalization {
    /// Those of x's axes that gamma and beta have.
    std::string weight_axes;
    bool adds = false;
    bool has_swish = false;
};

Problem reduce_problem(const Rows& rows, const Fold& fold, const Blend& blend);
Problem softmax_problem(const Rows& rows, const Blend& blend);
Problem normalization_problem(const Rows& rows, const Normalization& normalization);

std::vector<Op> reduction_ops();

}  // namespace ck::profiler
