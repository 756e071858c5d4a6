// The one problem behind every GEMM interface: E = epilogue(A B, D0, D1, ...).
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/core/epilogue.hpp"
#include "ck/core/instance.hpp"

namespace ck::core {

/// A place in a batch of two dimensions, or the batch's lengths.
struct BatchIndex {
    long_index_t outer;
    long_index_t inner;
};

/// Element (r, c) is `r * row_stride + c * column_stride` elements after `data`, in the first
/// matrix of a batch.
template <class Pointer>
struct Matrix {
    Pointer data;
    long_index_t row_stride;
    long_index_t column_stride;
    BatchIndex batch_stride{0, 0};

    CK_INLINE constexpr long_index_t offset(long_index_t row, long_index_t column) const {
        return row * row_stride + column * column_stride;
    }
    CK_INLINE constexpr long_index_t offset(BatchIndex index) const {
        return index.outer * batch_stride.outer + index.inner * batch_stride.inner;
    }
    CK_INLINE constexpr Matrix transposed() const {
        return {data, column_stride, row_stride, batch_stride};
    }
};

using InputMatrix = Matrix<const void*>;
using OutputMatrix = Matrix<void*>;

struct MatmulTypes {
    ElementType a;
    ElementType b;
    ElementType e;
    ElementType ds[kMaxOperands];  ///< `Other` after the last.
    int d_count;
    /// What A's and B's values are rounded to before they are multiplied. `Other` leaves them.
    ElementType compute_a = ElementType::Other;
    ElementType compute_b = ElementType::Other;
};

/// For each place in the batch: A is m x k, B is k x n, and E and each D are m x n.
struct Matmul {
    using Types = MatmulTypes;

    MatmulTypes types;
    long_index_t m;
    long_index_t n;
    long_index_t k;
    InputMatrix a;
    InputMatrix b;
    InputMatrix ds[kMaxOperands];
    OutputMatrix e;
    Epilogue epilogue;
    /// Into how many parts the client suggests that K be split. Kernels decide for themselves.
    index_t k_parts = 1;
    BatchIndex batch{1, 1};
};

/// The instances built for `types`, always in the same order; none if the types are not built.
/// The first takes every valid problem and hands it to the kernel that should be fastest.
CK_API std::vector<const Instance<Matmul>*> matmul_instances(const MatmulTypes& types);

}  // namespace ck::core
