// Makes a contraction one batched matmul. Its modes are dealt out to the matmul's five dimensions,
// and a tensor that cannot follow a dimension with one stride goes through a packed copy.
//
// Moving M or N modes into the batch saves copies but shrinks the matrices, so each deal that is
// better than the others in one of those respects becomes a recipe, and estimated time decides.
#include "core/matmul/conversion.hpp"
#include "core/matmul/family.hpp"
#include "core/matmul/modes.hpp"

namespace ck::core {
namespace {

using Role = Mode::Role;

/// The modes that make one dimension, outermost first.
using Run = std::vector<const Mode*>;
using Deal = std::array<Run, kDimensionCount>;

constexpr long_index_t kNoStride = std::numeric_limits<long_index_t>::max();

long_index_t length_of(const Run& run) {
    long_index_t length = 1;
    for (const Mode* mode : run) length *= mode->length;
    return length;
}

/// `kNoStride` if the tensor does not move along the run.
long_index_t least_stride(const Run& run, int tensor) {
    long_index_t least = kNoStride;
    for (const Mode* mode : run) {
        if (const long_index_t stride = part_of(*mode, tensor); stride != 0) {
            least = std::min(least, stride);
        }
    }
    return least;
}

Run in_order_of(int tensor, Run run) {
    // Ties keep the modes' own order.
    std::ranges::sort(run, {},
                      [&](const Mode* mode) { return std::pair(-part_of(*mode, tensor), mode); });
    return run;
}

/// Where the last stretch of `run` starts that `tensor` follows with one stride.
Run::const_iterator last_stretch(const Run& run, int tensor) {
    if (run.empty()) return run.end();
    auto start = run.end() - 1;
    while (start != run.begin() && nests(**(start - 1), **start, tensor)) --start;
    return start;
}

/// One tensor under one deal.
class Placement {
  public:
    Placement(const Deal& deal, int tensor)
        : deal_(deal),
          tensor_(tensor),
          dimensions_{kOuter, kInner, rows_of(tensor), columns_of(tensor)} {}

    /// Whether a kernel can use the tensor where it is. It could if the closest elements lay along
    /// the batch, but would waste most of each access.
    bool fits() const {
        const auto is_even = [&](Dimension dimension) {
            return last_stretch(deal_[dimension], tensor_) == deal_[dimension].begin();
        };
        const auto is_near = [&](Dimension dimension) {
            return least(dimension) == kNoStride || least(dimension) <= kMaxIndex;
        };
        const long_index_t in_matrix = std::min(least(rows()), least(columns()));
        return std::ranges::all_of(dimensions_, is_even) && is_near(rows()) && is_near(columns()) &&
               (in_matrix == kNoStride || in_matrix <= std::min(least(kOuter), least(kInner)));
    }

    /// Of the packed copy, which keeps the broadcast of a whole dimension.
    Shape stored_shape() const {
        const auto stored = [&](Dimension dimension) {
            return least(dimension) == kNoStride ? 1 : length_of(deal_[dimension]);
        };
        return {stored(rows()), stored(columns()), {stored(kOuter), stored(kInner)}};
    }

    Order order() const {
        return least(rows()) < least(columns()) ? Order::ColumnMajor : Order::RowMajor;
    }

    /// The tensor where it is, if it fits.
    template <class Pointer>
    Matrix<Pointer> matrix(Pointer data) const {
        const auto stride = [&](Dimension dimension) {
            return deal_[dimension].empty() ? 0 : part_of(*deal_[dimension].back(), tensor_);
        };
        return {data, stride(rows()), stride(columns()), {stride(kOuter), stride(kInner)}};
    }

    /// Gives `copy` the axes that lead from the tensor to `packed`.
    void add_axes(Copy& copy, const OutputMatrix& packed) const {
        const std::array strides{packed.batch_stride.outer, packed.batch_stride.inner,
                                 packed.row_stride, packed.column_stride};
        for (std::size_t index = 0; index < strides.size(); ++index) {
            if (strides[index] == 0) continue;
            const Run& run = deal_[dimensions_[index]];
            long_index_t stride = strides[index] * length_of(run);
            for (const Mode* mode : run) {
                stride /= mode->length;
                copy.axes[copy.rank++] = {mode->length, part_of(*mode, tensor_), stride};
            }
        }
    }

  private:
    Dimension rows() const { return dimensions_[2]; }
    Dimension columns() const { return dimensions_[3]; }
    long_index_t least(Dimension dimension) const {
        return least_stride(deal_[dimension], tensor_);
    }

    const Deal& deal_;
    int tensor_;
    std::array<Dimension, 4> dimensions_;
};

Run modes_with(Role role, const Contraction& problem) {
    Run run;
    for (const Mode& mode : problem.modes) {
        if (mode.role == role) run.push_back(&mode);
    }
    return run;
}

std::vector<Run> distinct(std::initializer_list<Run> runs) {
    std::vector<Run> kept;
    for (const Run& run : runs) {
        if (std::ranges::find(kept, run) == kept.end()) kept.push_back(run);
    }
    return kept;
}

/// What the matmul's M or N might be: all the modes, in an order that suits E or the factor; those
/// in which E's elements lie closest; or the longest.
std::vector<Run> choices_among(const Run& modes, int factor) {
    if (modes.size() < 2) return {modes};
    const Run all = in_order_of(kE, modes);
    const Mode* longest = *std::ranges::max_element(all, {}, &Mode::length);
    return distinct(
        {all, in_order_of(factor, modes), Run(last_stretch(all, kE), all.end()), Run{longest}});
}

/// The batch takes the modes that are left.
Deal deal_of(const Contraction& problem, const Run& m, const Run& n, const Run& k) {
    Run batch;
    for (const Mode& mode : problem.modes) {
        if (mode.role != Role::K &&
            std::ranges::count(m, &mode) + std::ranges::count(n, &mode) == 0) {
            batch.push_back(&mode);
        }
    }
    batch = in_order_of(kE, std::move(batch));
    auto split = last_stretch(batch, kE);
    // Modes that E could merge are apart because another tensor cannot.
    if (split == batch.cbegin() && batch.size() > 1) ++split;
    return {Run(batch.cbegin(), split), Run(split, batch.cend()), m, n, k};
}

/// What a factor is rounded to, unless it is `Other`.
ElementType rounding_of(const MatmulTypes& types, int tensor) {
    return tensor == kA ? types.compute_a : tensor == kB ? types.compute_b : ElementType::Other;
}

/// One copy both packs a tensor and converts it.
bool needs_copy(const Contraction& problem, const Deal& deal, int tensor) {
    if (tensor < kE && length_of(deal[kK]) == 0) return false;
    const MatmulTypes& types = problem.types;
    const MatmulTypes wanted = contraction_product_types(types);
    return !Placement(deal, tensor).fits() || rounding_of(types, tensor) != ElementType::Other ||
           part_of(wanted, tensor) != part_of(types, tensor);
}

struct Candidate {
    Deal deal;
    long_index_t m;
    long_index_t n;
    /// Infinite if the matmul would be beyond its limits.
    double copied_bytes;

    bool is_as_good_as(const Candidate& other) const {
        return m >= other.m && n >= other.n && copied_bytes <= other.copied_bytes;
    }
};

Candidate weigh(const Contraction& problem, Deal deal) {
    double bytes = 0;
    for (int tensor = 0; tensor < kD0 + problem.types.d_count; ++tensor) {
        if (!needs_copy(problem, deal, tensor)) continue;
        bytes += element_count(Placement(deal, tensor).stored_shape()) *
                 facts_of(part_of(problem.types, tensor)).bytes;
    }
    const long_index_t m = length_of(deal[kM]);
    const long_index_t n = length_of(deal[kN]);
    if (std::max({m, n, length_of(deal[kOuter]) * length_of(deal[kInner])}) > kMaxIndex) {
        bytes = std::numeric_limits<double>::infinity();
    }
    return {std::move(deal), m, n, bytes};
}

void keep_unless_beaten(Candidate candidate, std::vector<Candidate>& kept) {
    if (std::ranges::any_of(kept,
                            [&](const Candidate& old) { return old.is_as_good_as(candidate); })) {
        return;
    }
    std::erase_if(kept, [&](const Candidate& old) { return candidate.is_as_good_as(old); });
    kept.push_back(std::move(candidate));
}

/// A packed D follows E, for the sake of the epilogue. Matrix cores read 8-bit factors along K.
Order packed_order(const Deal& deal, int tensor, ElementType type) {
    if (tensor >= kE) return Placement(deal, kE).order();
    if (facts_of(type).bytes > 1) return Placement(deal, tensor).order();
    return tensor == kA ? Order::RowMajor : Order::ColumnMajor;
}

Recipe<Matmul> recipe_of(const Contraction& problem, const Deal& deal, std::byte* workspace) {
    Recipe<Matmul> recipe(workspace);
    const MatmulTypes types = contraction_product_types(problem.types);
    const auto pack = [&](int tensor, const Placement& placement) {
        const ElementType type = part_of(types, tensor);
        return recipe.workspace.matrix(placement.stored_shape(), type,
                                       packed_order(deal, tensor, type));
    };
    const auto input = [&](int tensor) {
        const Placement placement(deal, tensor);
        const void* data = input_of(problem, tensor);
        if (!needs_copy(problem, deal, tensor)) return placement.matrix(data);
        const OutputMatrix packed = pack(tensor, placement);
        Copy& copy = recipe.before.emplace_back(copy_between(data, part_of(problem.types, tensor),
                                                             packed.data, part_of(types, tensor)));
        copy.through = rounding_of(problem.types, tensor);
        placement.add_axes(copy, packed);
        return as_input(packed);
    };
    const auto output = [&] {
        const Placement placement(deal, kE);
        if (!needs_copy(problem, deal, kE)) return placement.matrix(problem.e);
        const OutputMatrix packed = pack(kE, placement);
        Copy& copy = recipe.after.emplace_back(
            copy_between(packed.data, types.e, problem.e, problem.types.e));
        placement.add_axes(copy, packed);
        for (Copy::Axis& axis : std::span(copy.axes, copy.rank)) {
            std::swap(axis.from_stride, axis.to_stride);
        }
        return packed;
    };

    Matmul product{.types = types,
                   .m = length_of(deal[kM]),
                   .n = length_of(deal[kN]),
                   .k = length_of(deal[kK]),
                   .a = input(kA),
                   .b = input(kB),
                   .ds = {},
                   .e = output(),
                   .epilogue = problem.epilogue,
                   .batch = {length_of(deal[kOuter]), length_of(deal[kInner])}};
    for (int d = 0; d < problem.types.d_count; ++d) product.ds[d] = input(kD0 + d);
    recipe.multiply(product);
    return recipe;
}

}  // namespace

MatmulTypes contraction_product_types(const MatmulTypes& types) {
    const bool rounds =
        types.compute_a != ElementType::Other || types.compute_b != ElementType::Other;
    return rounds ? converted(types) : types;
}

Recipes<Matmul> recipes_for(const Contraction& problem, std::byte* workspace) {
    const std::vector<Run> ms = choices_among(modes_with(Role::M, problem), kA);
    const std::vector<Run> ns = choices_among(modes_with(Role::N, problem), kB);
    const Run k_modes = modes_with(Role::K, problem);
    const std::vector<Run> ks = distinct({in_order_of(kA, k_modes), in_order_of(kB, k_modes)});

    std::vector<Candidate> candidates;
    for (const Run& m : ms) {
        for (const Run& n : ns) {
            for (const Run& k : ks) {
                keep_unless_beaten(weigh(problem, deal_of(problem, m, n, k)), candidates);
            }
        }
    }
    Recipes<Matmul> recipes;
    for (const Candidate& candidate : candidates) {
        recipes.push_back(recipe_of(problem, candidate.deal, workspace));
    }
    return recipes;
}

}  // namespace ck::core
