// The convolutions that are plain matmuls.
#include "core/convolution/lowering.hpp"
#include "core/convolution/recipes.hpp"
#include "core/convolution/runs.hpp"
#include "core/element_types.hpp"
#include "core/matmul/conversion.hpp"
#include "core/reduction/instances.hpp"

namespace ck::core {
namespace {

using namespace dimensions;

bool is_pointwise(const Geometry& geometry) {
    return std::ranges::all_of(geometry.axes, [](const WindowAxis& axis) {
        return axis.taps == 1 && axis.left_pad == 0 && axis.x_length == axis.y_length &&
               (axis.step == 1 || axis.x_length == 1);
    });
}

/// Whether the factors need no step, rounding or conversion before they are multiplied.
bool has_ready_factors(const Convolution& problem) {
    const MatmulTypes& types = problem.types.elements;
    return problem.prologues[0].steps.count == 0 && problem.prologues[1].steps.count == 0 &&
           has_factors(types, common_factor(types));
}

/// Whether each image is a matrix of positions by channels.
template <class Tensor>
bool is_planar(const Tensor& tensor) {
    return stride_of(tensor, kPositions) && stride_of(tensor, kChannels);
}

template <class Pointer>
Matrix<Pointer> images_of(const Convolution::Tensor<Pointer>& tensor) {
    Matrix<Pointer> matrix = matrix_of(tensor, kPositions, kChannels);
    matrix.batch_stride.outer = tensor.strides[kItem];
    return matrix;
}

/// A pointwise convolution of planar images is a batch of matmuls where it lies, one an image.
void add_by_images(const Convolution& problem, std::byte* workspace, Recipes<Matmul>& recipes) {
    const MatmulTypes& types = problem.types.elements;
    if (!is_planar(problem.a) || !is_planar(problem.e) ||
        !std::all_of(problem.ds, problem.ds + types.d_count, is_planar<Input>)) {
        return;
    }
    const InputMatrix weights{problem.b.data,
                              problem.b.strides[kItem],
                              problem.b.strides[kChannel],
                              {0, problem.b.strides[kGroup]}};
    Matmul matmul{
        .types = types,
        .m = length_of(problem.e, kPositions),
        .n = problem.e.lengths[kChannel],
        .k = problem.a.lengths[kChannel],
        .a = images_of(problem.a),
        .b = problem.types.direction == Direction::Forward ? weights.transposed() : weights,
        .ds = {},
        .e = images_of(problem.e),
        .epilogue = problem.epilogue,
        .batch = {problem.e.lengths[kItem], problem.e.lengths[kGroup]}};
    for (int d = 0; d < types.d_count; ++d) matmul.ds[d] = images_of(problem.ds[d]);
    recipes.emplace_back(workspace).multiply(matmul);
}

Reduction sum_of_shares(const OutputMatrix& shares, const Convolution& problem) {
    const Output& w = problem.e;
    Reduction pass{.types = {Reduction::Kind::Reduce, ElementType::F32, {}}};
    pass.types.tensors[Reduction::kX] = ElementType::F32;
    pass.types.tensors[Reduction::kY] = problem.types.elements.e;
    pass.data[Reduction::kX] = shares.data;
    pass.data[Reduction::kY] = w.data;
    const auto add_axis = [&](long_index_t length, long_index_t from, long_index_t to) {
        Reduction::Axis& axis = pass.axes[pass.rank++];
        axis.length = length;
        axis.strides[Reduction::kX] = from;
        axis.strides[Reduction::kY] = to;
    };
    add_axis(problem.a.lengths[kItem], shares.batch_stride.outer, 0);
    pass.axes[0].is_reduced = true;
    add_axis(w.lengths[kGroup], shares.batch_stride.inner, w.strides[kGroup]);
    add_axis(w.lengths[kItem], shares.row_stride, w.strides[kItem]);
    add_axis(w.lengths[kChannel], shares.column_stride, w.strides[kChannel]);
    return pass;
}

/// So is each image's share of a weight gradient. A pass then adds the shares.
void add_by_shares(const Convolution& problem, std::byte* workspace, Recipes<Matmul>& recipes) {
    MatmulTypes types = problem.types.elements;
    const Input& y = problem.a;
    const Input& x = problem.b;
    const auto is_wide_float = [](ElementType type) {
        return !is_integer(type) && facts_of(type).bytes > 1;
    };
    if (problem.epilogue.count > 0 || !is_wide_float(types.a) || !is_wide_float(types.e) ||
        !is_planar(y) || !is_planar(x)) {
        return;
    }
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    const Shape shape{
        y.lengths[kChannel], x.lengths[kChannel], {y.lengths[kItem], y.lengths[kGroup]}};
    types.e = ElementType::F32;
    const OutputMatrix shares = recipe.workspace.matrix(shape, types.e, Order::RowMajor);
    recipe.multiply({.types = types,
                     .m = shape.rows,
                     .n = shape.columns,
                     .k = length_of(y, kPositions),
                     .a = images_of(y).transposed(),
                     .b = images_of(x),
                     .ds = {},
                     .e = shares,
                     .epilogue = {},
                     .batch = shape.batch});
    recipe.finish = [&problem, shares](const Launch& launch) {
        launch_pass(sum_of_shares(shares, problem), launch);
    };
    recipe.finish_bytes = element_count(shape) * sizeof(float);
}

}  // namespace

Recipes<Matmul> pointwise_recipes_for(const Convolution& problem, std::byte* workspace) {
    Recipes<Matmul> recipes;
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    if (!sums_nothing(problem) && !is_pointwise(geometry_of(problem))) {
        recipe.fault = Refusal{"the GEMM kernels take only filters of 1 tap, stride 1 and no pads"};
        return recipes;
    }
    const auto [product, fault] = lower(problem, Form::Plain, recipe);
    recipe.fault = fault;
    recipe.multiply(product.matmul);
    if (recipe.workspace.bytes() > 0 && !sums_nothing(problem) && has_ready_factors(problem)) {
        const bool is_weights = problem.types.direction == Direction::BackwardWeight;
        (is_weights ? add_by_shares : add_by_images)(problem, workspace, recipes);
    }
    return recipes;
}

}  // namespace ck::core
