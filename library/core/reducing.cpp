// The matmul, then a pass over E that sums its rows.
#include "core/family.hpp"

namespace ck::core {
namespace {

constexpr const char* kSums = "the row sums";
constexpr const char* kSquares = "the row sums of squares";

template <class Number>
Number row_count(const Matmul& matmul) {
    return static_cast<Number>(count_of(matmul.batch) * matmul.m);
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
    recipe.finish = [&problem](const Launch& launch) { launch_row_sums(problem, launch); };
    recipe.finish_bytes = element_count(e_shape(matmul)) * facts_of(matmul.types.e).bytes;
    return recipes;
}

}  // namespace ck::core
