// Checking and simplifying a matmul, once for every back end.
#pragma once

#include "ck/core/matmul.hpp"
#include "core/kernel.hpp"
#include "core/tensor_use.hpp"

namespace ck::core {

using MatmulKernel = Kernel<Matmul>;
using MatmulKernels = Kernels<Matmul>;

/// The same computation in the form that kernels expect, or what is wrong with it. Afterwards:
///  - no size or stride is negative, strides fit in an `index_t`, and k may be 0;
///  - a dimension of length 1 has stride 0;
///  - E's rows are contiguous: a problem with a column-major E has been transposed;
///  - the epilogue reads exactly `types.d_count` operands.
/// Any other stride may still be 0, or make rows overlap, and a D may be E itself.
Result<Matmul> simplify(const Matmul& problem);

/// The same computation again: (A B)^T = B^T A^T, and the epilogue works on one element at a time.
Matmul transposed(Matmul problem);

/// A row of one element is contiguous whatever its stride.
template <class Pointer>
constexpr bool has_contiguous_rows(const Matrix<Pointer>& matrix, long_index_t columns) {
    return columns == 1 || matrix.column_stride == 1;
}

inline bool writes_nothing(const Matmul& problem) { return problem.m == 0 || problem.n == 0; }

/// The tensors that a valid `problem` reads or writes.
TensorUses tensors_of(Matmul& problem);

/// One line for a log.
std::string describe(const Matmul& problem);

/// Whether A, B, E and every D have this type.
bool all_are(const MatmulTypes& types, ElementType type);

}  // namespace ck::core
