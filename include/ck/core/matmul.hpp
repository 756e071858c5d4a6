// The one problem behind every GEMM interface: E = epilogue(A B, D0, D1, ...).
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/core/epilogue.hpp"
#include "ck/core/instance.hpp"

namespace ck::core {

/// Element (r, c) is `r * row_stride + c * column_stride` elements after `data`.
template <class Pointer>
struct Matrix {
    Pointer data;
    long_index_t row_stride;
    long_index_t column_stride;

    CK_INLINE constexpr long_index_t offset(long_index_t row, long_index_t column) const {
        return row * row_stride + column * column_stride;
    }
    CK_INLINE constexpr Matrix transposed() const { return {data, column_stride, row_stride}; }
};

using InputMatrix = Matrix<const void*>;
using OutputMatrix = Matrix<void*>;

struct MatmulTypes {
    ElementType a;
    ElementType b;
    ElementType e;
    ElementType ds[kMaxOperands];  ///< `Other` after the last.
    int d_count;
};

/// A is m x k, B is k x n, and E and each D are m x n.
struct Matmul {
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
};

/// The instances built for `types`, always in the same order; none if the types are not built.
/// The first takes every valid problem and hands it to the kernel that should be fastest.
CK_API std::vector<const Instance<Matmul>*> matmul_instances(const MatmulTypes& types);

}  // namespace ck::core
