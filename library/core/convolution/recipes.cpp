#include "core/convolution/recipes.hpp"

#include <numeric>

#include "core/convolution/dimensions.hpp"
#include "core/convolution/patches.hpp"
#include "core/element_types.hpp"
#include "core/matmul/conversion.hpp"
#include "core/matmul/modes.hpp"

namespace ck::core {
namespace {

using namespace dimensions;
using Input = Convolution::Tensor<const void*>;
using Output = Convolution::Tensor<void*>;

constexpr int kVectorBytes = 16;
/// What the kernels for narrow groups move at once, and the widest group that they take.
constexpr int kVectorChannels = 8;
constexpr int kMostNarrowChannels = 64;

/// Dimensions that a kernel follows with one stride, the innermost first.
using Run = std::span<const Convolution::Dimension>;
/// A tensor's runs, in the order of a packed copy. The first holds the channels.
using Layout = std::span<const Run>;

constexpr std::array kChannels{kChannel};
constexpr std::array kGroups{kGroup};
constexpr std::array kItems{kItem};
constexpr std::array kPositions{kWidth, kHeight, kDepth};
constexpr std::array kPixels{kWidth, kHeight, kDepth, kItem};
constexpr std::array kFilter{kChannel, kWidth, kHeight, kDepth};

constexpr std::array<Run, 3> kImages{kChannels, kGroups, kPixels};
constexpr std::array<Run, 4> kWeightsByTap{kChannels, kPositions, kItems, kGroups};
constexpr std::array<Run, 3> kWholeWeights{kFilter, kItems, kGroups};

Layout layout_of(int tensor, Direction direction) {
    if (direction == Direction::BackwardWeight)
        return tensor < kE ? Layout(kImages) : kWholeWeights;
    return tensor == kB ? Layout(kWeightsByTap) : kImages;
}

template <class Tensor>
long_index_t length_of(const Tensor& tensor, Run run) {
    long_index_t length = 1;
    for (const auto dimension : run) length *= tensor.lengths[dimension];
    return length;
}

/// Nothing if no one stride will do, or if it is too long for a matrix. 0 if the length is 1.
template <class Tensor>
std::optional<long_index_t> stride_of(const Tensor& tensor, Run run) {
    long_index_t stride = 0;
    long_index_t length = 1;
    for (const auto dimension : run) {
        if (tensor.lengths[dimension] == 1) continue;
        if (length == 1) stride = tensor.strides[dimension];
        if (stride > kMaxIndex && dimension != kGroup) return {};
        if (tensor.strides[dimension] != stride * length) return {};
        length *= tensor.lengths[dimension];
    }
    return stride;
}

template <class Pointer>
Matrix<Pointer> matrix_of(const Convolution::Tensor<Pointer>& tensor, Run rows, Run columns) {
    return {tensor.data,
            stride_of(tensor, rows).value_or(0),
            stride_of(tensor, columns).value_or(0),
            {0, tensor.strides[kGroup]}};
}

Input as_input(const Output& tensor) {
    Input input{.data = tensor.data};
    std::ranges::copy(tensor.lengths, input.lengths);
    std::ranges::copy(tensor.strides, input.strides);
    return input;
}

/// What a recipe gives its kernel beyond the promises of `ImplicitMatmul`.
enum class Form : std::uint8_t {
    Plain,
    Aligned,
    AdjacentGroups,
    GroupVectors,  ///< Adjacent too, and together they fill the aligned vectors of each pixel.
};

/// How many groups must be added so that their channels fill whole vectors.
int groups_lacking(const Geometry& geometry) {
    const int bundle =
        kVectorChannels / std::gcd(kVectorChannels, std::gcd(geometry.c, geometry.k));
    return (bundle - geometry.groups % bundle) % bundle;
}

/// One recipe's copies, and the tensors that its kernel sees.
class Lowering {
  public:
    Lowering(const Convolution& problem, Form form, Passes& passes)
        : problem_(problem),
          direction_(problem.types.direction),
          types_(converted(problem.types.elements)),
          form_(form),
          spare_groups_(form == Form::GroupVectors ? groups_lacking(geometry_of(problem)) : 0),
          passes_(passes) {}

    /// With empty sums, only the Ds, E and their sizes are of use.
    ImplicitMatmul product() {
        const bool is_weights = direction_ == Direction::BackwardWeight;
        const Run rows = is_weights ? Run(kItems) : kPixels;
        const Run columns = is_weights ? Run(kFilter) : kChannels;
        ImplicitMatmul product{.direction = direction_,
                               .geometry = geometry_of(problem_),
                               .matmul = {.types = types_,
                                          .m = length_of(problem_.e, rows),
                                          .n = length_of(problem_.e, columns),
                                          .k = 0,
                                          .a = {},
                                          .b = {},
                                          .ds = {},
                                          .e = matrix_of(output(), rows, columns),
                                          .epilogue = problem_.epilogue,
                                          .batch = {1, problem_.e.lengths[kGroup] + spare_groups_}},
                               .tap_stride = 0};
        product.geometry.groups += spare_groups_;
        product.matmul.e.column_stride = 1;
        for (int d = 0; d < types_.d_count; ++d) {
            const Input operand =
                input(kD0 + d, problem_.ds[d], problem_.types.elements.ds[d], ElementType::Other);
            product.matmul.ds[d] = matrix_of(operand, rows, columns);
        }
        if (!sums_nothing(problem_)) add_factors(product);
        return product;
    }

    Fault fault() const { return fault_ ? fault_ : passes_.workspace.fault(); }

  private:
    void add_factors(ImplicitMatmul& product) {
        const MatmulTypes& types = problem_.types.elements;
        const Input a = factor(kA, problem_.a, types.a, types.compute_a);
        const Input b = factor(kB, problem_.b, types.b, types.compute_b);
        const auto by_channels = [](const Input& tensor, Run rows) {
            InputMatrix matrix = matrix_of(tensor, rows, kChannels);
            matrix.column_stride = 1;
            return matrix;
        };
        Matmul& matmul = product.matmul;
        matmul.a = by_channels(a, kPixels);
        if (direction_ == Direction::BackwardWeight) {
            matmul.k = length_of(a, kPixels);
            matmul.a = matmul.a.transposed();
            matmul.b = by_channels(b, kPixels);
            return;
        }
        matmul.k = a.lengths[kChannel];
        matmul.b = by_channels(b, kItems);
        if (direction_ == Direction::Forward) matmul.b = matmul.b.transposed();
        product.tap_stride = stride_of(b, kPositions).value_or(0);
    }

    Input factor(int index, const Input& tensor, ElementType type, ElementType compute) {
        const Convolution::Prologue& prologue = problem_.prologues[index];
        if (prologue.steps.count == 0) {
            return input(index, tensor, type, holds(compute, type) ? ElementType::Other : compute);
        }
        const ElementType rounded = compute == ElementType::Other ? type : compute;
        const Output twin = twin_of(index, tensor, rounded);
        if (!fault()) passes_.first.push_back(map_of(prologue, tensor, type, twin, rounded));
        return input(index, as_input(twin), rounded, ElementType::Other);
    }

    static Map map_of(const Convolution::Prologue& prologue, const Input& from,
                      ElementType from_type, const Output& to, ElementType to_type) {
        Map map{.types = {{to_type, from_type}},
                .steps = prologue.steps,
                .data = {to.data, const_cast<void*>(from.data)},
                .rank = kRank};
        for (int operand = 0; operand < operand_count(prologue.steps); ++operand) {
            map.types.tensors[Map::kD0 + operand] = from_type;
            map.data[Map::kD0 + operand] = const_cast<void*>(prologue.operands[operand]);
        }
        for (int dimension = 0; dimension < kRank; ++dimension) {
            Map::Axis& axis = map.axes[dimension];
            axis.length = from.lengths[dimension];
            std::ranges::fill(axis.strides, from.strides[dimension]);
            axis.strides[Map::kY] = to.strides[dimension];
        }
        put_in_order(map);
        return map;
    }

    Input input(int index, const Input& tensor, ElementType type, ElementType through) {
        const ElementType wanted = part_of(types_, index);
        if (type == wanted && through == ElementType::Other && fits(index, tensor)) return tensor;
        const Output twin = twin_of(index, tensor, wanted);
        Copy& copy = passes_.before.emplace_back(copy_of(tensor, type, twin, wanted));
        if (through != wanted) copy.through = through;
        if (spare_groups_ > 0) passes_.before.push_back(to_spare_groups(copy, twin));
        return as_input(twin);
    }

    /// The spare groups repeat the first. Junk might hold NaNs, which slow a kernel down.
    Copy to_spare_groups(Copy copy, const Output& twin) const {
        static_assert(kGroup == 0);
        copy.axes[0].length = spare_groups_;
        copy.axes[0].from_stride = 0;
        const long_index_t offset = twin.lengths[kGroup] * twin.strides[kGroup];
        if (copy.to != nullptr)
            copy.to = static_cast<std::byte*>(copy.to) + offset * facts_of(copy.to_type).bytes;
        return copy;
    }

    Output output() {
        const Input tensor = as_input(problem_.e);
        const ElementType type = problem_.types.elements.e;
        if (type == types_.e && fits(kE, tensor)) return problem_.e;
        const Output twin = twin_of(kE, tensor, types_.e);
        passes_.after.push_back(copy_of(as_input(twin), types_.e, problem_.e, type));
        return twin;
    }

    /// What `to` repeats is copied once.
    static Copy copy_of(const Input& from, ElementType from_type, const Output& to,
                        ElementType to_type) {
        Copy copy = copy_between(from.data, from_type, to.data, to_type);
        for (int dimension = 0; dimension < kRank; ++dimension) {
            if (to.strides[dimension] == 0) continue;
            copy.axes[copy.rank++] = {to.lengths[dimension], from.strides[dimension],
                                      to.strides[dimension]};
        }
        return copy;
    }

    /// Whether the kernel can use the tensor where it is.
    bool fits(int index, const Input& tensor) const {
        const Layout layout = layout_of(index, direction_);
        const auto is_even = [&](Run run) { return stride_of(tensor, run).has_value(); };
        if (spare_groups_ > 0 || !std::ranges::all_of(layout, is_even)) return false;
        const long_index_t channels = length_of(tensor, layout.front());
        const bool is_repeated = index >= kD0 && stride_of(tensor, layout.front()) == 0;
        if (channels > 1 && stride_of(tensor, layout.front()) != 1 && !is_repeated) return false;

        if (form_ >= Form::AdjacentGroups && layout.data() == kImages.data()) {
            if (form_ == Form::GroupVectors &&
                (!is_aligned(tensor.data, kVectorBytes) ||
                 *stride_of(tensor, kPixels) % kVectorChannels != 0)) {
                return false;
            }
            return (is_repeated && tensor.strides[kGroup] == 0) ||
                   (tensor.strides[kGroup] == channels && (channels == 1 || !is_repeated));
        }
        if (!is_padded(index)) return true;
        const auto is_whole_vectors = [&](Run run) {
            const long_index_t stride = stride_of(tensor, run).value_or(0);
            return length_of(tensor, run) == 1 ||
                   (stride >= channels && stride * facts_of(types_.a).bytes % kVectorBytes == 0);
        };
        return is_aligned(tensor.data, kVectorBytes) &&
               std::ranges::all_of(layout.subspan(1), is_whole_vectors);
    }

    bool is_padded(int index) const { return form_ == Form::Aligned && index < kE; }

    /// A packed tensor in the workspace. That of a D keeps one value for each channel, if so does
    /// the D.
    Output twin_of(int index, const Input& tensor, ElementType type) {
        const Layout layout = layout_of(index, direction_);
        const int element_bytes = facts_of(type).bytes;
        Output twin;
        std::ranges::copy(tensor.lengths, twin.lengths);
        double elements = 1;
        for (const Run run : layout) {
            if (index >= kD0 && run.data() == kPixels.data() && stride_of(tensor, run) == 0) break;
            if (elements > kMaxIndex && run.data() != kGroups.data()) {
                fault_ = Refusal{"the rows of a padded copy would be too long"};
                return twin;
            }
            for (const auto dimension : run) {
                if (twin.lengths[dimension] > 1) {
                    twin.strides[dimension] = static_cast<long_index_t>(elements);
                }
                elements *= static_cast<double>(twin.lengths[dimension] +
                                                (dimension == kGroup ? spare_groups_ : 0));
            }
            if (is_padded(index) && run.data() == kChannels.data()) {
                elements = static_cast<double>(
                    round_up(twin.lengths[kChannel], kVectorBytes / element_bytes));
            }
        }
        twin.data = passes_.workspace.take(elements * element_bytes);
        return twin;
    }

    const Convolution& problem_;
    Direction direction_;
    MatmulTypes types_;
    Form form_;
    int spare_groups_;
    Passes& passes_;
    Fault fault_;
};

bool has_aligned_factors(const ImplicitMatmul& product) {
    const Matmul& matmul = product.matmul;
    const Geometry& geometry = product.geometry;
    const auto is_wide = [&](const InputMatrix& matrix, int channels, long_index_t tap_stride) {
        const long_index_t pitch = matrix.row_stride * matrix.column_stride;  // One of them is 1.
        const long_index_t strides = pitch | matrix.batch_stride.inner | tap_stride;
        return is_aligned(matrix.data, kVectorBytes) && pitch >= channels &&
               strides * facts_of(matmul.types.a).bytes % kVectorBytes == 0;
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
        return is_aligned(images.data, kVectorBytes) && images.row_stride % kVectorChannels == 0;
    };
    if (groups_lacking(product.geometry) > 0) return false;
    if (product.direction == Direction::BackwardWeight) {
        return has_vectors(matmul.a.transposed()) && has_vectors(matmul.b);
    }
    return has_vectors(matmul.a) && has_vectors(core::as_input(matmul.e)) &&
           std::all_of(matmul.ds, matmul.ds + matmul.types.d_count, has_vectors);
}

bool is_pointwise(const Geometry& geometry) {
    return std::ranges::all_of(geometry.axes, [](const WindowAxis& axis) {
        return axis.taps == 1 && axis.left_pad == 0 && axis.x_length == axis.y_length &&
               (axis.step == 1 || axis.x_length == 1);
    });
}

/// A pointwise convolution of planar images is a batch of matmuls where it lies, one an image.
std::optional<Matmul> by_images(const Convolution& problem) {
    const MatmulTypes& types = problem.types.elements;
    if (problem.types.direction == Direction::BackwardWeight || sums_nothing(problem) ||
        problem.prologues[0].steps.count > 0 || problem.prologues[1].steps.count > 0 ||
        !has_factors(types, common_factor(types))) {
        return {};
    }
    bool fits = true;
    const auto images = [&](const auto& tensor) {
        fits = fits && stride_of(tensor, kPositions) && stride_of(tensor, kChannels);
        auto matrix = matrix_of(tensor, kPositions, kChannels);
        matrix.batch_stride.outer = tensor.strides[kItem];
        return matrix;
    };
    const InputMatrix weights{problem.b.data,
                              problem.b.strides[kItem],
                              problem.b.strides[kChannel],
                              {0, problem.b.strides[kGroup]}};
    Matmul matmul{
        .types = types,
        .m = length_of(problem.e, kPositions),
        .n = problem.e.lengths[kChannel],
        .k = problem.a.lengths[kChannel],
        .a = images(problem.a),
        .b = problem.types.direction == Direction::Forward ? weights.transposed() : weights,
        .ds = {},
        .e = images(problem.e),
        .epilogue = problem.epilogue,
        .batch = {problem.e.lengths[kItem], problem.e.lengths[kGroup]}};
    for (int d = 0; d < types.d_count; ++d) matmul.ds[d] = images(problem.ds[d]);
    return fits ? std::optional(matmul) : std::nullopt;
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
        Lowering lowering(problem, form, recipe);
        const ImplicitMatmul product = lowering.product();
        recipe.fault = lowering.fault();
        if (!recipe.fault) recipe.products.push_back(product);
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

Recipes<Matmul> pointwise_recipes_for(const Convolution& problem, std::byte* workspace) {
    Recipes<Matmul> recipes;
    Recipe<Matmul>& recipe = recipes.emplace_back(workspace);
    if (!sums_nothing(problem) && !is_pointwise(geometry_of(problem))) {
        recipe.fault = Refusal{"the GEMM kernels take only filters of 1 tap, stride 1 and no pads"};
        return recipes;
    }
    Lowering lowering(problem, Form::Plain, recipe);
    const Matmul product = lowering.product().matmul;
    recipe.fault = lowering.fault();
    recipe.multiply(product);
    if (recipe.workspace.bytes() == 0) return recipes;
    if (const std::optional<Matmul> in_place = by_images(problem)) {
        recipes.emplace_back(workspace).multiply(*in_place);
    }
    return recipes;
}

}  // namespace ck::core
