// Checking and simplifying a reduction, once for every back end.
#pragma once

#include "ck/core/reduction.hpp"
#include "core/kernel.hpp"
#include "core/tensor_use.hpp"

namespace ck::core {

using ReductionKernel = Kernel<Reduction>;
using ReductionKernels = Kernels<Reduction>;

/// Each back end implements this. The first kernel needs no workspace, and takes all types.
ReductionKernels reduction_kernels();

/// Refuses an invalid problem, and otherwise gives it `merged`. Tensors that go unread are dropped,
/// and `kPrior` and `kPosition` are filled in.
Result<Reduction> simplify(Reduction problem);

/// Afterwards no axis has length 1, no two could be one, and they are in the order of x's strides.
/// If a row is empty, there is one reduced axis.
Reduction merged(Reduction problem);

bool writes_nothing(const Reduction& problem);
void for_each_tensor(Reduction& problem, const TensorVisitor& visit);
std::string describe(const Reduction& problem);

/// Whether the kernels read and write such tensors, and the build has x's type.
bool can_be_served(const Reduction::Types& types);

constexpr bool has_tensor(const Reduction::Types& types, int tensor) {
    return types.tensors[tensor] != ElementType::Other;
}

/// Whether y has an element for each of x's, and not one for each row.
constexpr bool maps_rows(Reduction::Kind kind) {
    return kind == Reduction::Kind::Softmax || kind == Reduction::Kind::Normalize;
}

/// Whether `tensor` has one element for each row.
constexpr bool is_per_row(Reduction::Kind kind, int tensor) {
    using enum Reduction::Tensor;
    if (tensor == kY || tensor == kPrior) return !maps_rows(kind);
    return tensor == kIndices || tensor == kSquares || tensor == kMean ||
           tensor == kInverseDeviation;
}

/// Whether one step of `outer` takes `tensor` as far as all the steps of `inner`.
constexpr bool nests(const Reduction::Axis& outer, const Reduction::Axis& inner, int tensor) {
    return outer.strides[tensor] == inner.length * inner.strides[tensor];
}

long_index_t row_count(const Reduction& problem);
long_index_t row_length(const Reduction& problem);

/// Whether a row is one run of neighbouring elements in every tensor that has its length.
bool has_contiguous_rows(const Reduction& problem);

/// What one pass over all rows reads of x and the Ds, and what it then writes of y.
double input_bytes(const Reduction& problem);
double output_bytes(const Reduction& problem);

}  // namespace ck::core
