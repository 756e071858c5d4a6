// Where no kernel fuses it: the matmul into rows of f32, then a pass that normalises them into E.
#include "core/matmul/family.hpp"
#include "core/reduction/instances.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using enum ElementType;

Fault bad_weights(const char* name, const void* data, ElementType type, long_index_t length) {
    if (type != F16 && type != BF16 && type != F32) {
        return Refusal{concat("the type of ", name, " is ", facts_of(type).name,
                              ", but must be f16, bf16 or f32")};
    }
    return bad_memory(name, data, type, static_cast<double>(length));
}

Fault bad_normalization(const NormalizingMatmul& problem) {
    const Matmul& matmul = problem.matmul;
    if (count_of(matmul.batch) != 1) {
        return Refusal{concat("the batch count is ", count_of(matmul.batch),
                              ", but a normalised matmul has no batch")};
    }
    if (problem.epsilon < 0 || std::isnan(problem.epsilon)) {
        return Refusal{concat("epsilon is ", problem.epsilon, ", but must be at least 0")};
    }
    Fault fault = bad_operand_count("the epilogue after a normalisation", problem.after);
    if (!fault) fault = bad_weights("gamma", problem.gamma, problem.gamma_type, matmul.n);
    if (!fault) fault = bad_weights("beta", problem.beta, problem.beta_type, matmul.n);
    return fault;
}

Reduction normalization_of(const OutputMatrix& rows, const NormalizingMatmul& problem) {
    const Matmul& matmul = problem.matmul;
    Reduction pass{.types = {Reduction::Kind::Normalize, F32, {}},
                   .formula = {.epsilon = problem.epsilon, .after = problem.after},
                   .rank = 2,
                   .axes = {{matmul.m, false, {}}, {matmul.n, true, {}}}};
    const auto set = [&](int tensor, ElementType type, const InputMatrix& matrix) {
        pass.types.tensors[tensor] = type;
        pass.data[tensor] = const_cast<void*>(matrix.data);
        pass.axes[0].strides[tensor] = matrix.row_stride;
        pass.axes[1].strides[tensor] = matrix.column_stride;
    };
    set(Reduction::kX, F32, as_input(rows));
    set(Reduction::kGamma, problem.gamma_type, {problem.gamma, 0, 1});
    set(Reduction::kBeta, problem.beta_type, {problem.beta, 0, 1});
    set(Reduction::kY, matmul.types.e, as_input(matmul.e));
    return pass;
}

}  // namespace

Result<NormalizingMatmul> simplify(NormalizingMatmul problem) {
    if (Fault fault = check_and_tidy(problem.matmul)) return *std::move(fault);
    if (writes_nothing(problem)) return problem;
    if (Fault fault = bad_normalization(problem)) return *std::move(fault);
    return problem;
}

bool writes_nothing(const NormalizingMatmul& problem) { return writes_nothing(problem.matmul); }

void for_each_tensor(NormalizingMatmul& problem, const TensorVisitor& visit) {
    for_each_tensor(problem.matmul, visit);
    visit(use_of("gamma", problem.gamma, problem.gamma_type, problem.matmul.n));
    visit(use_of("beta", problem.beta, problem.beta_type, problem.matmul.n));
}

std::string describe(const NormalizingMatmul& problem) {
    return describe(problem.matmul) + ", with rows normalised";
}

Recipes<Matmul> recipes_for(const NormalizingMatmul& problem, std::byte* workspace) {
    Recipes<Matmul> recipes;
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    Matmul product = problem.matmul;
    product.types = normalizing_product_types(product.types);
    product.e = recipe.workspace.matrix(e_shape(product), F32, order_of(product.e));
    recipe.multiply(product);
    recipe.finish = [&problem, rows = product.e](const Launch& launch) {
        launch_pass(normalization_of(rows, problem), launch);
    };
    recipe.finish_bytes = element_count(e_shape(product)) *
                          (facts_of(F32).bytes + facts_of(problem.matmul.types.e).bytes);
    return recipes;
}

bool can_be_normalized(const MatmulTypes& types) {
    return types.a != F64 && types.b != F64 && is_plain_result(types.e, F32);
}

MatmulTypes normalizing_product_types(MatmulTypes types) {
    types.e = F32;
    return types;
}

}  // namespace ck::core
