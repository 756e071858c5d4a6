#include "core/convolution/recipes.hpp"

#include "core/convolution/lowering.hpp"
#include "core/convolution/patches.hpp"

namespace ck::core {
namespace {

/// The widest group that the kernels for narrow groups take.
constexpr int kMostNarrowChannels = 64;

bool has_aligned_factors(const ImplicitMatmul& product) {
    const Matmul& matmul = product.matmul;
    const Geometry& geometry = product.geometry;
    const auto is_wide = [&](const InputMatrix& matrix, int channels, long_index_t tap_stride) {
        const long_index_t pitch = matrix.row_stride * matrix.column_stride;  // One of them is 1.
        const long_index_t strides = pitch | matrix.batch_stride.inner | tap_stride;
        return is_aligned(matrix.data, kFactorVectorBytes) && pitch >= channels &&
               strides * facts_of(matmul.types.a).bytes % kFactorVectorBytes == 0;
    };
    return is_wide(matmul.a, product.direction == Direction::Forward ? geometry.c : geometry.k,
                   0) &&
           is_wide(matmul.b, geometry.c, product.tap_stride);
}

bool is_narrow(const Geometry& geometry) {
    const int channels = std::max(geometry.c, geometry.k);
    return geometry.groups > 1 && channels <= kMostNarrowChannels &&
           geometry.groups < kMaxIndex / channels - kVectorChannels;
}

/// For adjacent groups.
bool has_group_vectors(const ImplicitMatmul& product) {
    const Matmul& matmul = product.matmul;
    const auto has_vectors = [](const InputMatrix& images) {
        return is_aligned(images.data, kFactorVectorBytes) &&
               images.row_stride % kVectorChannels == 0;
    };
    if (groups_lacking(product.geometry) > 0) return false;
    if (product.direction == Direction::BackwardWeight) {
        return has_vectors(matmul.a.transposed()) && has_vectors(matmul.b);
    }
    return has_vectors(matmul.a) && has_vectors(as_input(matmul.e)) &&
           std::all_of(matmul.ds, matmul.ds + matmul.types.d_count, has_vectors);
}

}  // namespace

Recipes<ImplicitMatmul> recipes_for(const Convolution& problem, std::byte* workspace) {
    Recipes<ImplicitMatmul> recipes;
    if (sums_nothing(problem)) {
        recipes.emplace_back(workspace).fault =
            Refusal{"a length is 0, which leaves this kernel nothing to multiply"};
        return recipes;
    }
    const auto add = [&](Form form) {
        Recipe<ImplicitMatmul>& recipe = recipes.emplace_back(workspace);
        const auto [product, fault] = lower(problem, form, recipe);
        recipe.fault = fault;
        if (!fault) recipe.products.push_back(product);
        return product;
    };
    const ImplicitMatmul plain = add(Form::Plain);
    if (const std::optional<ImplicitMatmul> patches = as_patches(plain)) {
        recipes.push_back(recipes.front());
        recipes.back().products = {*patches};
    }
    if (!has_aligned_factors(plain)) add(Form::Aligned);
    const ImplicitMatmul adjacent = has_adjacent_groups(plain) ? plain : add(Form::AdjacentGroups);
    if (is_narrow(plain.geometry) && !has_group_vectors(adjacent)) add(Form::GroupVectors);
    return recipes;
}

}  // namespace ck::core
