// Checking and simplifying a matmul, once for every back end.
#pragma once

#include "ck/core/matmul_family.hpp"
#include "core/kernel.hpp"
#include "core/limits.hpp"
#include "core/tensor_use.hpp"

namespace ck::core {

using MatmulKernel = Kernel<Matmul>;
using MatmulKernels = Kernels<Matmul>;
/// These see at least one group. Each is simplified, has a batch of one and has something to
/// write, and all have the same types and epilogue. Their layouts and alignments may differ.
using GroupedKernel = Kernel<GroupedMatmul>;
using GroupedKernels = Kernels<GroupedMatmul>;
/// For a back end that normalises inside its matmul. These see a simplified matmul that has not
/// been transposed and has a batch of one.
using NormalizingKernel = Kernel<NormalizingMatmul>;
using NormalizingKernels = Kernels<NormalizingMatmul>;

/// The same computation in the form that kernels expect, or what is wrong with it. Afterwards:
///  - no size or stride is negative, and k may be 0;
///  - the sizes, the batch's count and the strides within a matrix each fit in an `index_t`;
///  - a dimension of length 1 has stride 0, and a batch of one dimension is the inner one;
///  - E's elements lie closest along its rows, if need be by transposing the problem. Only a
///    permuted output has rows that are not contiguous;
///  - a compute type is `Other` unless it may change a value;
///  - the epilogue reads exactly `types.d_count` operands.
/// Any other stride may still be 0, or make rows overlap, and a D may be E itself.
Result<Matmul> simplify(Matmul problem);

/// The part of `simplify` that leaves every row and every place in the batch where it is.
Fault check_and_tidy(Matmul& problem);

/// Forgets each compute type that holds every value of its factor.
void drop_idle_rounding(MatmulTypes& types);

/// Calls `visit(d)` for each D that can reach the result.
template <class Visit>
void for_each_read_operand(const Epilogue& epilogue, Visit visit) {
    int d = 0;
    for (int index = 0; index < epilogue.count; ++index) {
        const Step& step = epilogue.steps[index];
        if (!reads_operand(step.kind)) continue;
        if (!has_no_effect(step)) visit(d);
        ++d;
    }
}

/// Removes the other Ds, and every step that has no effect.
template <class Problem>
void drop_unread_operands(Problem& problem) {
    // Both lists lose the same entries; the copy of the epilogue steers the first pass.
    Epilogue steps = problem.epilogue;
    drop_idle_steps(steps, problem.types.ds);
    drop_idle_steps(problem.epilogue, problem.ds);
    problem.types.d_count = operand_count(problem.epilogue);
}

/// Whether E's elements lie closest along its columns.
bool is_better_transposed(const Matmul& problem);

/// The same computation again: (A B)^T = B^T A^T, and the epilogue works on one element at a time.
Matmul transposed(Matmul problem);

/// A row of one element is contiguous whatever its stride.
template <class Pointer>
constexpr bool has_contiguous_rows(const Matrix<Pointer>& matrix, long_index_t columns) {
    return columns == 1 || matrix.column_stride == 1;
}

CK_INLINE constexpr long_index_t count_of(BatchIndex batch) { return batch.outer * batch.inner; }

/// Of a batch of matrices.
struct Shape {
    long_index_t rows;
    long_index_t columns;
    BatchIndex batch;
};

inline Shape a_shape(const Matmul& problem) { return {problem.m, problem.k, problem.batch}; }
inline Shape b_shape(const Matmul& problem) { return {problem.k, problem.n, problem.batch}; }
inline Shape e_shape(const Matmul& problem) { return {problem.m, problem.n, problem.batch}; }

inline bool writes_nothing(const Matmul& problem) {
    return problem.m == 0 || problem.n == 0 || problem.batch.outer == 0 || problem.batch.inner == 0;
}

/// Visits the tensors that a valid `problem` reads or writes.
void for_each_tensor(Matmul& problem, const TensorVisitor& visit);

/// One line for a log.
std::string describe(const Matmul& problem);

/// The type in which products of `factor` are added: f64, i32 for i8, and else f32.
constexpr ElementType sum_type(ElementType factor) {
    if (factor == ElementType::F64) return ElementType::F64;
    return factor == ElementType::I8 ? ElementType::I32 : ElementType::F32;
}

/// The types of D and of E that `has_plain_outputs` allows with this factor.
bool is_plain_operand(ElementType type, ElementType factor);
bool is_plain_result(ElementType type, ElementType factor);

/// Whether every kernel can finish its sums with these Ds and E, whose types are run-time values.
/// With f64 factors all are f64. Otherwise each is f16, bf16, f32, i8 or i32, and E may also be
/// the build's `f8_t` or `bf8_t`. The core converts any others.
bool has_plain_outputs(const MatmulTypes& types);

/// Whether A and B are both `factor`, need no rounding, and have plain outputs.
bool has_factors(const MatmulTypes& types, ElementType factor);

/// Sums in i32 stay integers through the first steps that add or subtract an integer operand.
/// This counts those steps, which read as many Ds. The sums then become f32, unless no step is
/// left and E is i32.
int integer_steps(const Matmul& problem);

/// Whether A, B, E and every D have this type.
bool all_are(const MatmulTypes& types, ElementType type);

}  // namespace ck::core
