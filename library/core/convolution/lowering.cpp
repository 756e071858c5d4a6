#include "core/convolution/lowering.hpp"

#include <numeric>

#include "core/convolution/problem.hpp"
#include "core/convolution/runs.hpp"
#include "core/element_types.hpp"
#include "core/matmul/conversion.hpp"
#include "core/matmul/modes.hpp"

namespace ck::core {
namespace {

using namespace dimensions;

/// A tensor's runs, in the order of a packed copy. The first holds the channels.
using Layout = std::span<const Run>;

constexpr std::array<Run, 3> kImages{kChannels, kGroups, kPixels};
constexpr std::array<Run, 4> kWeightsByTap{kChannels, kPositions, kItems, kGroups};
constexpr std::array<Run, 3> kWholeWeights{kFilter, kItems, kGroups};

Layout layout_of(int tensor, Direction direction) {
    if (direction == Direction::BackwardWeight)
        return tensor < kE ? Layout(kImages) : kWholeWeights;
    return tensor == kB ? Layout(kWeightsByTap) : kImages;
}

Input as_input(const Output& tensor) {
    Input input{.data = tensor.data};
    std::ranges::copy(tensor.lengths, input.lengths);
    std::ranges::copy(tensor.strides, input.strides);
    return input;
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
        copy.has_padding = is_padded(index);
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
                (!is_aligned(tensor.data, kFactorVectorBytes) ||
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
                   (stride >= channels &&
                    stride * facts_of(types_.a).bytes % kFactorVectorBytes == 0);
        };
        return is_aligned(tensor.data, kFactorVectorBytes) &&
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
                    round_up(twin.lengths[kChannel], kFactorVectorBytes / element_bytes));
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

}  // namespace

int groups_lacking(const Geometry& geometry) {
    const int bundle =
        kVectorChannels / std::gcd(kVectorChannels, std::gcd(geometry.c, geometry.k));
    return (bundle - geometry.groups % bundle) % bundle;
}

Lowered lower(const Convolution& problem, Form form, Passes& passes) {
    Lowering lowering(problem, form, passes);
    const ImplicitMatmul product = lowering.product();
    return {product, lowering.fault()};
}

}  // namespace ck::core
