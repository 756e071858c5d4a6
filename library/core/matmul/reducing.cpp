// The matmul, then a pass over E that sums its rows.
#include "core/matmul/family.hpp"
#include "core/reduction/instances.hpp"

namespace ck::core {
namespace {

constexpr const char* kSums = "the row sums";
constexpr const char* kSquares = "the row sums of squares";

template <class Number>
Number row_count(const Matmul& matmul) {
    return static_cast<Number>(count_of(matmul.batch) * matmul.m);
}

Reduction moments_of_rows(const ReducingMatmul& problem) {
    using enum Reduction::Tensor;
    const Matmul& matmul = problem.matmul;
    Reduction pass{
        .types = {Reduction::Kind::Moments, ElementType::F32, {}},
        .formula = {.divisor = problem.sum_divisor, .square_divisor = problem.square_divisor}};
    pass.types.tensors[kX] = matmul.types.e;
    pass.types.tensors[kY] = pass.types.tensors[kSquares] = ElementType::F32;
    pass.data[kX] = matmul.e.data;
    pass.data[kY] = problem.sums;
    pass.data[kSquares] = problem.squares;

    const auto add_axis = [&](long_index_t length, long_index_t e_stride, long_index_t stride) {
        Reduction::Axis& axis = pass.axes[pass.rank++];
        axis.length = length;
        axis.strides[kX] = e_stride;
        axis.strides[kY] = axis.strides[kSquares] = stride;
    };
    add_axis(matmul.batch.outer, matmul.e.batch_stride.outer, matmul.batch.inner * matmul.m);
    add_axis(matmul.batch.inner, matmul.e.batch_stride.inner, matmul.m);
    add_axis(matmul.m, matmul.e.row_stride, 1);
    add_axis(matmul.n, matmul.e.column_stride, 0);
    pass.axes[pass.rank - 1].is_reduced = true;
    return pass;
}

}  // namespace

Result<ReducingMatmul> simplify(ReducingMatmul problem) {
    if (!problem.fault.empty()) return Refusal{problem.fault};
    if (Fault fault = check_and_tidy(problem.matmul)) return *std::move(fault);
    if (writes_nothing(problem)) return problem;
    // Rows of no elements have sums, but E's address and strides have not been checked.
    if (problem.matmul.n == 0) problem.matmul.e = {};

    const auto rows = row_count<double>(problem.matmul);
    for (const auto& [name, data] : {std::pair{kSums, problem.sums}, {kSquares, problem.squares}}) {
        if (Fault fault = bad_memory(name, data, ElementType::F32, rows)) return *std::move(fault);
    }
    return problem;
}

bool writes_nothing(const ReducingMatmul& problem) {
    return row_count<long_index_t>(problem.matmul) == 0;
}

void for_each_tensor(ReducingMatmul& problem, const TensorVisitor& visit) {
    for_each_tensor(problem.matmul, visit);
    const auto rows = row_count<std::size_t>(problem.matmul);
    visit(use_of(kSums, problem.sums, ElementType::F32, rows));
    visit(use_of(kSquares, problem.squares, ElementType::F32, rows));
}

std::string describe(const ReducingMatmul& problem) {
    return describe(problem.matmul) + ", with row sums";
}

Recipes<Matmul> recipes_for(const ReducingMatmul& problem, std::byte* workspace) {
    const Matmul& matmul = problem.matmul;
    Recipes<Matmul> recipes;
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    recipe.multiply(matmul);
    recipe.finish = [&problem](const Launch& launch) {
        launch_pass(moments_of_rows(problem), launch);
    };
    recipe.finish_bytes = element_count(e_shape(matmul)) * facts_of(matmul.types.e).bytes;
    return recipes;
}

}  // namespace ck::core
