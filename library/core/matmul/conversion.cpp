#include "core/matmul/conversion.hpp"

#include "core/element_types.hpp"

namespace ck::core {
namespace {

using enum ElementType;

/// A converted copy keeps the closest elements together, and does not expand a broadcast.
template <class Pointer>
OutputMatrix twin_of(const Matrix<Pointer>& matrix, const Shape& shape, ElementType type,
                     Workspace& workspace) {
    return workspace.matrix(stored_shape(matrix, shape), type, order_of(matrix));
}

struct Conversion {
    ElementType from;
    ElementType through;
    ElementType to;
};

void convert_input(InputMatrix& matrix, const Shape& shape, Conversion types, Passes& passes) {
    if (types.from == types.to && types.through == Other) return;
    const OutputMatrix twin = twin_of(matrix, shape, types.to, passes.workspace);
    Copy copy = copy_between(matrix, types.from, twin, types.to, stored_shape(matrix, shape));
    if (types.through != types.to) copy.through = types.through;
    copy.has_padding = true;
    passes.before.push_back(copy);
    matrix = as_input(twin);
}

}  // namespace

bool can_be_served(const MatmulTypes& types) {
    const auto is_factor = [](ElementType type, ElementType compute) {
        return is_built(type) && (!is_integer(compute) || holds(compute, type));
    };
    return is_factor(types.a, types.compute_a) && is_factor(types.b, types.compute_b) &&
           types.e != Other && types.d_count >= 0 && types.d_count <= kMaxOperands &&
           std::count(types.ds, types.ds + types.d_count, Other) == 0;
}

ElementType common_factor(const MatmulTypes& types) {
    if (types.a == F64 || types.b == F64) return F64;
    const ElementType a = types.compute_a == Other ? types.a : types.compute_a;
    const ElementType b = types.compute_b == Other ? types.b : types.compute_b;
    for (const ElementType factor : {I8, F16, BF16, F32}) {
        if (is_built(factor) && holds(factor, a) && holds(factor, b)) return factor;
    }
    return Other;
}

MatmulTypes converted(MatmulTypes types) {
    const ElementType factor = common_factor(types);
    const ElementType epilogue_type = factor == F64 ? F64 : F32;
    types.a = types.b = factor;
    types.compute_a = types.compute_b = Other;
    for (ElementType& d : std::span(types.ds, types.d_count)) {
        if (!is_plain_operand(d, factor)) d = epilogue_type;
    }
    if (!is_plain_result(types.e, factor)) types.e = epilogue_type;
    return types;
}

Matmul converted(const Matmul& problem, Passes& passes) {
    Matmul product = problem;
    product.types = converted(problem.types);
    const MatmulTypes& from = problem.types;
    const MatmulTypes& to = product.types;
    if (problem.k > 0) {
        convert_input(product.a, a_shape(problem), {from.a, from.compute_a, to.a}, passes);
        convert_input(product.b, b_shape(problem), {from.b, from.compute_b, to.b}, passes);
    }
    const Shape shape = e_shape(problem);
    for (int d = 0; d < from.d_count; ++d) {
        convert_input(product.ds[d], shape, {from.ds[d], Other, to.ds[d]}, passes);
    }
    if (from.e != to.e) {
        product.e = twin_of(problem.e, shape, to.e, passes.workspace);
        passes.after.push_back(copy_between(as_input(product.e), to.e, problem.e, from.e,
                                            stored_shape(problem.e, shape)));
    }
    return product;
}

Recipes<Matmul> recipes_for(const Matmul& problem, std::byte* workspace) {
    Recipes<Matmul> recipes;
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    recipe.multiply(converted(problem, recipe));
    return recipes;
}

}  // namespace ck::core
