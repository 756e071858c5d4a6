#include "core/matmul.hpp"

#include <span>

#include "core/arithmetic.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

constexpr long_index_t kMaxStride = std::numeric_limits<index_t>::max();
constexpr std::array<const char*, kMaxOperands> kOperandNames{"D0", "D1", "D2", "D3", "D4"};

/// Calls `visit(name, matrix, type, rows, columns)` for each matrix that the epilogue or the
/// product uses.
template <class Problem, class Visit>
void for_each_matrix(Problem& problem, Visit visit) {
    const MatmulTypes& types = problem.types;
    if (problem.k > 0) {
        visit("A", problem.a, types.a, problem.m, problem.k);
        visit("B", problem.b, types.b, problem.k, problem.n);
    }
    int d = 0;
    for (const Step& step : std::span(problem.epilogue.steps, problem.epilogue.count)) {
        if (!reads_operand(step.kind)) continue;
        if (!has_no_effect(step)) {
            visit(kOperandNames.at(d), problem.ds[d], types.ds[d], problem.m, problem.n);
        }
        ++d;
    }
    visit("E", problem.e, types.e, problem.m, problem.n);
}

std::string negative_size(const Matmul& problem) {
    for (const auto& [name, size] :
         {std::pair{"M", problem.m}, {"N", problem.n}, {"K", problem.k}}) {
        if (size < 0) return concat(name, " is ", size, ", but no size may be negative");
    }
    return {};
}

std::string bad_matrix(const Matmul& problem) {
    std::string fault;
    for_each_matrix(problem, [&](const char* name, const auto& matrix, ElementType type,
                                 long_index_t /*rows*/, long_index_t /*columns*/) {
        const long_index_t stride = std::min(matrix.row_stride, matrix.column_stride);
        const long_index_t longest = std::max(matrix.row_stride, matrix.column_stride);
        const int bytes = facts_of(type).bytes;
        if (!fault.empty()) return;
        if (stride < 0) {
            fault =
                concat("the stride of ", name, " is ", stride, ", but no stride may be negative");
        } else if (longest > kMaxStride) {
            fault =
                concat("the stride of ", name, " is ", longest, ", but the limit is ", kMaxStride);
        } else if (!is_aligned(matrix.data, bytes)) {
            fault = concat("the address of ", name, " is ", matrix.data,
                           ", which is not a multiple of its element size, ", bytes);
        }
    });
    return fault;
}

void drop_unread_operands(Matmul& problem) {
    // Both lists lose the same entries; the copy of the epilogue steers the first pass.
    Epilogue steps = problem.epilogue;
    drop_idle_steps(steps, problem.types.ds);
    drop_idle_steps(problem.epilogue, problem.ds);
    problem.types.d_count = operand_count(problem.epilogue);
}

}  // namespace

Matmul transposed(Matmul problem) {
    std::swap(problem.m, problem.n);
    std::swap(problem.types.a, problem.types.b);
    std::swap(problem.a, problem.b);
    problem.a = problem.a.transposed();
    problem.b = problem.b.transposed();
    problem.e = problem.e.transposed();
    for (InputMatrix& d : problem.ds) d = d.transposed();
    return problem;
}

Result<Matmul> simplify(const Matmul& problem) {
    if (std::string fault = negative_size(problem); !fault.empty()) return Refusal{fault};
    if (problem.k_parts < 1) {
        return Refusal{concat("the split of K is ", problem.k_parts, ", but must be at least 1")};
    }
    if (writes_nothing(problem)) return problem;

    Matmul simple = problem;
    if (simple.k == 0) simple.a = simple.b = {};
    for_each_matrix(simple, [](const char* /*name*/, auto& matrix, ElementType /*type*/,
                               long_index_t rows, long_index_t columns) {
        if (rows == 1) matrix.row_stride = 0;
        if (columns == 1) matrix.column_stride = 0;
    });
    if (std::string fault = bad_matrix(simple); !fault.empty()) return Refusal{fault};

    drop_unread_operands(simple);
    return has_contiguous_rows(simple.e, simple.n) ? simple : transposed(simple);
}

TensorUses tensors_of(Matmul& problem) {
    TensorUses uses;
    for_each_matrix(problem, [&]<class Pointer>(const char* name, Matrix<Pointer>& matrix,
                                                ElementType type, long_index_t rows,
                                                long_index_t columns) {
        const int element_bytes = facts_of(type).bytes;
        const auto elements = static_cast<std::size_t>(matrix.offset(rows - 1, columns - 1) + 1);
        uses.add({.name = name,
                  .data = const_cast<const void**>(&matrix.data),
                  .bytes = elements * element_bytes,
                  .element_bytes = element_bytes,
                  .written = std::is_same_v<Pointer, void*>});
    });
    return uses;
}

std::string describe(const Matmul& problem) {
    std::string line = concat("matmul ", problem.m, " x ", problem.n, " x ", problem.k);
    for_each_matrix(problem, [&](const char* name, const auto& matrix, ElementType type,
                                 long_index_t /*rows*/, long_index_t /*columns*/) {
        line += concat(", ", name, " ", facts_of(type).name, " strides ", matrix.row_stride, " ",
                       matrix.column_stride);
    });
    return line;
}

bool has_plain_outputs(const MatmulTypes& types) {
    using enum ElementType;
    const std::span ds(types.ds, types.d_count);
    if (types.a == F64 || types.b == F64) return all_are(types, F64);
    const auto is_plain = [](ElementType type) {
        return type == F16 || type == BF16 || type == F32 || type == I8 || type == I32;
    };
    return std::ranges::all_of(ds, is_plain) &&
           (is_plain(types.e) || types.e == kElementType<f8_t> || types.e == kElementType<bf8_t>);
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
        const ElementType type = problem.types.ds[count];
        if (type != ElementType::I8 && type != ElementType::I32) break;
        ++count;
    }
    return count;
}

bool all_are(const MatmulTypes& types, ElementType type) {
    return types.a == type && types.b == type && types.e == type &&
           std::count(types.ds, types.ds + types.d_count, type) == types.d_count;
}

}  // namespace ck::core
