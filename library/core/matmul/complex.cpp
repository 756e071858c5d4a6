// (Ar + i Ai)(Br + i Bi) = (Ar Br - Ai Bi) + i (Ar Bi + Ai Br), with each part rounded once.
#include "core/element_types.hpp"
#include "core/matmul/conversion.hpp"
#include "core/matmul/family.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

Matmul with_tensors(Matmul product, const void* a, const void* b, void* e) {
    product.a.data = a;
    product.b.data = b;
    product.e.data = e;
    return product;
}

/// The first product of each pair waits in the workspace, in the type of the sums. The second adds
/// or subtracts it before the client's epilogue.
Recipe<Matmul> four_products(const ComplexMatmul& problem, std::byte* workspace) {
    const Matmul& real = problem.real;
    Recipe<Matmul> recipe(workspace);
    if (real.epilogue.count == kMaxSteps) {
        recipe.fault = Refusal{concat("the epilogue has ", kMaxSteps,
                                      " steps, but this complex product needs one of them")};
        return recipe;
    }

    Matmul second = real;
    second.types = complex_product_types(real.types);
    std::copy_n(real.epilogue.steps, real.epilogue.count, second.epilogue.steps + 1);
    ++second.epilogue.count;

    Matmul first = real;
    first.types.e = second.types.ds[0];
    first.e = recipe.workspace.matrix(e_shape(real), first.types.e, order_of(real.e));
    first.epilogue = {};
    second.ds[0] = as_input(first.e);

    const auto add_pair = [&](float sign, const void* first_b, const void* second_b, void* e) {
        second.epilogue.steps[0] = {.kind = StepKind::Add, .p = sign, .q = 0};
        recipe.multiply(with_tensors(first, problem.a_imaginary, first_b, first.e.data));
        recipe.multiply(with_tensors(second, real.a.data, second_b, e));
    };
    add_pair(-1, problem.b_imaginary, real.b.data, real.e.data);
    add_pair(+1, real.b.data, problem.b_imaginary, problem.e_imaginary);
    return recipe;
}

struct Part {
    const void* data;
    bool negated;
};

/// Copies matrices like `factor`, whose columns run along K, side by side into the workspace.
OutputMatrix side_by_side(std::initializer_list<Part> parts, InputMatrix factor, ElementType type,
                          Shape shape, Passes& passes) {
    const long_index_t k = shape.columns;
    shape = stored_shape(factor, shape);
    shape.columns = k;
    const OutputMatrix joined = passes.workspace.matrix(
        {shape.rows, std::ssize(parts) * k, shape.batch}, type, order_of(factor));
    for (long_index_t column = 0; const Part& part : parts) {
        factor.data = part.data;
        passes.before.push_back(
            copy_between(factor, type, from_element(joined, type, 0, column), type, shape));
        passes.before.back().negated = part.negated;
        column += k;
    }
    return joined;
}

/// [Ar Ai] times two windows of [Bi; Br; -Bi]. This copies the factors, but writes no sums.
Recipe<Matmul> two_deep_products(const ComplexMatmul& problem, std::byte* workspace) {
    const Matmul& real = problem.real;
    Recipe<Matmul> recipe(workspace);
    const OutputMatrix a = side_by_side({{real.a.data, false}, {problem.a_imaginary, false}},
                                        real.a, real.types.a, a_shape(real), recipe);
    const OutputMatrix b =
        side_by_side(
            {{problem.b_imaginary, false}, {real.b.data, false}, {problem.b_imaginary, true}},
            real.b.transposed(), real.types.b, {real.n, real.k, real.batch}, recipe)
            .transposed();

    Matmul product = real;
    product.k = 2 * real.k;
    product.a = as_input(a);
    product.b = as_input(from_element(b, real.types.b, real.k, 0));
    recipe.multiply(product);
    product.b = as_input(b);
    product.e.data = problem.e_imaginary;
    recipe.multiply(product);
    return recipe;
}

/// The imaginary parts as a matmul of their own, for the checks that they share with the real ones.
Matmul imaginary_of(const ComplexMatmul& problem) {
    return with_tensors(problem.real, problem.a_imaginary, problem.b_imaginary,
                        problem.e_imaginary);
}

}  // namespace

Result<ComplexMatmul> simplify(ComplexMatmul problem) {
    if (Fault fault =
            bad_operand_count("the epilogue of a complex product", problem.real.epilogue)) {
        return *std::move(fault);
    }
    if (Fault fault = check_and_tidy(problem.real)) return *std::move(fault);
    Matmul imaginary = imaginary_of(problem);
    if (const Fault fault = check_and_tidy(imaginary)) {
        return Refusal{"in the imaginary part, " + fault->reason};
    }
    return problem;
}

bool writes_nothing(const ComplexMatmul& problem) { return writes_nothing(problem.real); }

void for_each_tensor(ComplexMatmul& problem, const TensorVisitor& visit) {
    for_each_tensor(problem.real, [&](TensorUse tensor) {
        visit(tensor);
        if (tensor.written) {
            tensor.name = "the imaginary part of E";
            tensor.data = const_cast<const void**>(&problem.e_imaginary);
        } else if (tensor.data == &problem.real.a.data) {
            tensor.name = "the imaginary part of A";
            tensor.data = &problem.a_imaginary;
        } else {
            tensor.name = "the imaginary part of B";
            tensor.data = &problem.b_imaginary;
        }
        visit(tensor);
    });
}

std::string describe(const ComplexMatmul& problem) { return "complex " + describe(problem.real); }

Recipes<Matmul> recipes_for(const ComplexMatmul& problem, std::byte* workspace) {
    Recipes<Matmul> recipes;
    // An i8 cannot hold the negative of -128.
    if (problem.real.k > 0 && !is_integer(problem.real.types.b)) {
        recipes.push_back(two_deep_products(problem, workspace));
    }
    recipes.push_back(four_products(problem, workspace));
    return recipes;
}

MatmulTypes complex_product_types(MatmulTypes types) {
    types.ds[0] = sum_type(common_factor(types));
    types.d_count = 1;
    return types;
}

}  // namespace ck::core
