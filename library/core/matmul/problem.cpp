#include "core/matmul/problem.hpp"

#include <span>

#include "core/element_types.hpp"
#include "core/matmul/modes.hpp"
#include "core/matmul/product_limits.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

/// Calls `visit(name, matrix, type, shape)` for each matrix that the epilogue or the product uses.
template <class Problem, class Visit>
void for_each_matrix(Problem& problem, Visit visit) {
    const MatmulTypes& types = problem.types;
    if (problem.k > 0) {
        visit("A", problem.a, types.a, a_shape(problem));
        visit("B", problem.b, types.b, b_shape(problem));
    }
    for_each_read_operand(problem.epilogue, [&](int d) {
        visit(kTensorNames.at(kD0 + d), problem.ds[d], types.ds[d], e_shape(problem));
    });
    visit("E", problem.e, types.e, e_shape(problem));
}

/// How many elements lie from the first to the last.
template <class Number, class Pointer>
Number span_of(const Matrix<Pointer>& matrix, const Shape& shape) {
    const auto reach = [](long_index_t length, long_index_t stride) {
        return static_cast<Number>(length - 1) * static_cast<Number>(stride);
    };
    return 1 + reach(shape.rows, matrix.row_stride) + reach(shape.columns, matrix.column_stride) +
           reach(shape.batch.outer, matrix.batch_stride.outer) +
           reach(shape.batch.inner, matrix.batch_stride.inner);
}

Fault bad_sizes(const Matmul& problem) {
    for (const auto& [name, size] : {std::pair{"M", problem.m},
                                     {"N", problem.n},
                                     {"K", problem.k},
                                     {"the batch count", problem.batch.inner},
                                     {"the outer batch count", problem.batch.outer}}) {
        if (Fault fault = bad_size(name, size)) return fault;
    }
    if (Fault fault = bad_split(problem.k_parts)) return fault;
    return bad_size("the whole batch count", count_of(problem.batch));
}

template <class Pointer>
Fault bad_matrix(const char* name, const Matrix<Pointer>& matrix, ElementType type,
                 const Shape& shape) {
    for (const long_index_t stride : {matrix.row_stride, matrix.column_stride}) {
        if (Fault fault = bad_stride(name, stride, kMaxIndex)) return fault;
    }
    for (const long_index_t stride : {matrix.batch_stride.outer, matrix.batch_stride.inner}) {
        if (stride < 0) {
            return Refusal{concat("the batch stride of ", name, " is ", stride,
                                  ", but no stride may be negative")};
        }
    }
    return bad_memory(name, matrix.data, type, span_of<double>(matrix, shape));
}

/// A batch that shares its B is one tall matmul, if its other matrices follow on from each other.
void fold_batch(Matmul& problem) {
    MatmulModes modes = modes_of(problem);
    // One merge may open the way for another.
    while (merge(modes[kInner], modes[kOuter]) || merge(modes[kM], modes[kInner]) ||
           merge(modes[kN], modes[kInner]) || merge(modes[kM], modes[kOuter]) ||
           merge(modes[kN], modes[kOuter])) {
    }
    set_modes(problem, modes);
}

}  // namespace

Matmul transposed(Matmul problem) {
    std::swap(problem.m, problem.n);
    std::swap(problem.types.a, problem.types.b);
    std::swap(problem.types.compute_a, problem.types.compute_b);
    std::swap(problem.a, problem.b);
    problem.a = problem.a.transposed();
    problem.b = problem.b.transposed();
    problem.e = problem.e.transposed();
    for (InputMatrix& d : problem.ds) d = d.transposed();
    return problem;
}

void drop_idle_rounding(MatmulTypes& types) {
    if (holds(types.compute_a, types.a)) types.compute_a = ElementType::Other;
    if (holds(types.compute_b, types.b)) types.compute_b = ElementType::Other;
}

Fault check_and_tidy(Matmul& problem) {
    Fault fault = bad_sizes(problem);
    if (fault || writes_nothing(problem)) return fault;
    fault = bad_matmul_steps(problem.epilogue);
    if (fault) return fault;

    if (problem.k == 0) problem.a = problem.b = {};
    for_each_matrix(problem, [&](const char* name, auto& matrix, ElementType type, Shape shape) {
        if (shape.rows == 1) matrix.row_stride = 0;
        if (shape.columns == 1) matrix.column_stride = 0;
        if (shape.batch.outer == 1) matrix.batch_stride.outer = 0;
        if (shape.batch.inner == 1) matrix.batch_stride.inner = 0;
        if (!fault) fault = bad_matrix(name, matrix, type, shape);
    });
    drop_idle_rounding(problem.types);
    drop_unread_operands(problem);
    return fault;
}

bool is_better_transposed(const Matmul& problem) {
    const OutputMatrix& e = problem.e;
    if (has_contiguous_rows(e, problem.n)) return false;
    return has_contiguous_rows(e.transposed(), problem.m) || e.row_stride < e.column_stride;
}

Result<Matmul> simplify(Matmul problem) {
    if (Fault fault = check_and_tidy(problem)) return *std::move(fault);
    if (writes_nothing(problem)) return problem;
    if (count_of(problem.batch) > 1) fold_batch(problem);
    if (is_better_transposed(problem)) return transposed(problem);
    return problem;
}

void for_each_tensor(Matmul& problem, const TensorVisitor& visit) {
    if (writes_nothing(problem)) return;
    for_each_matrix(problem, [&](const char* name, auto& matrix, ElementType type, Shape shape) {
        visit(use_of(name, matrix.data, type, span_of<std::size_t>(matrix, shape)));
    });
}

std::string describe(const Matmul& problem) {
    const bool batched = count_of(problem.batch) != 1;
    std::string line = concat("matmul ", problem.m, " x ", problem.n, " x ", problem.k);
    if (batched) line += concat(", batch ", problem.batch.outer, " x ", problem.batch.inner);
    for_each_matrix(problem, [&](const char* name, const auto& matrix, ElementType type, Shape) {
        line += concat(", ", name, " ", facts_of(type).name, " strides ", matrix.row_stride, " ",
                       matrix.column_stride);
        if (batched) line += concat(" ", matrix.batch_stride.outer, " ", matrix.batch_stride.inner);
    });
    return line;
}

bool is_plain_operand(ElementType type, ElementType factor) {
    using enum ElementType;
    if (factor == F64) return type == F64;
    return type == F16 || type == BF16 || type == F32 || is_integer(type);
}

bool is_plain_result(ElementType type, ElementType factor) {
    const bool is_native_f8 = type == kElementType<f8_t> || type == kElementType<bf8_t>;
    return is_plain_operand(type, factor) || (is_native_f8 && factor != ElementType::F64);
}

bool has_plain_outputs(const MatmulTypes& types) {
    if ((types.a == ElementType::F64) != (types.b == ElementType::F64)) return false;
    return is_plain_result(types.e, types.a) &&
           std::all_of(types.ds, types.ds + types.d_count,
                       [&](ElementType type) { return is_plain_operand(type, types.a); });
}

bool has_factors(const MatmulTypes& types, ElementType factor) {
    return types.a == factor && types.b == factor && types.compute_a == ElementType::Other &&
           types.compute_b == ElementType::Other && has_plain_outputs(types);
}

int integer_steps(const Matmul& problem) {
    if (problem.types.a != ElementType::I8 || problem.types.b != ElementType::I8) return 0;
    int count = 0;
    for (const Step& step : std::span(problem.epilogue.steps, problem.epilogue.count)) {
        if (step.kind != StepKind::Add || std::abs(step.p) != 1) break;
        if (!is_integer(problem.types.ds[count])) break;
        ++count;
    }
    return count;
}

bool all_are(const MatmulTypes& types, ElementType type) {
    return types.a == type && types.b == type && types.e == type &&
           std::count(types.ds, types.ds + types.d_count, type) == types.d_count;
}

}  // namespace ck::core
