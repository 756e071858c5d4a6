#include "core/matmul/conversion.hpp"
#include "core/matmul/family.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

bool have_same_types(const Matmul& one, const Matmul& other) {
    const auto tied = [](const MatmulTypes& types) {
        return std::tie(types.a, types.b, types.compute_a, types.compute_b, types.e, types.d_count);
    };
    return tied(one.types) == tied(other.types) &&
           std::equal(one.types.ds, one.types.ds + one.types.d_count, other.types.ds);
}

bool have_same_epilogue(const Matmul& one, const Matmul& other) {
    // By their bits, so that a NaN equals itself.
    const auto bits = [](const Step& step) {
        return std::tuple(step.kind, std::bit_cast<std::uint32_t>(step.p),
                          std::bit_cast<std::uint32_t>(step.q));
    };
    return std::ranges::equal(std::span(one.epilogue.steps, one.epilogue.count),
                              std::span(other.epilogue.steps, other.epilogue.count), {}, bits,
                              bits);
}

Fault bad_member(const Matmul& group, const Matmul& first) {
    if (group.batch.outer != 1 || group.batch.inner != 1) {
        return Refusal{concat("the batch is ", group.batch.outer, " x ", group.batch.inner,
                              ", but a group is one matmul")};
    }
    if (!have_same_types(group, first)) return Refusal{"the types differ from those of group 0"};
    if (!have_same_epilogue(group, first)) {
        return Refusal{"the epilogue differs from that of group 0"};
    }
    return {};
}

/// Transposing swaps the types of A and B, so if those differ it is for all groups or for none.
void transpose_where_better(std::vector<Matmul>& groups) {
    const MatmulTypes& types = groups.front().types;
    const bool symmetric = types.a == types.b && types.compute_a == types.compute_b;
    const bool all = !symmetric && std::ranges::any_of(groups, is_better_transposed);
    for (Matmul& group : groups) {
        if (all || is_better_transposed(group)) group = transposed(group);
    }
}

}  // namespace

Result<GroupedMatmul> simplify(GroupedMatmul problem) {
    if (!problem.fault.empty()) return Refusal{problem.fault};
    std::vector<Matmul>& groups = problem.groups;
    if (groups.empty()) return problem;

    const Matmul first = groups.front();
    for (std::size_t index = 0; index < groups.size(); ++index) {
        Fault fault = bad_member(groups[index], first);
        if (!fault) fault = check_and_tidy(groups[index]);
        if (fault) return Refusal{concat("in group ", index, ", ", fault->reason)};
    }
    std::erase_if(groups, [](const Matmul& group) { return writes_nothing(group); });
    if (!groups.empty()) transpose_where_better(groups);
    return problem;
}

bool writes_nothing(const GroupedMatmul& problem) {
    return std::ranges::all_of(problem.groups,
                               [](const Matmul& group) { return writes_nothing(group); });
}

void for_each_tensor(GroupedMatmul& problem, const TensorVisitor& visit) {
    for (std::size_t index = 0; index < problem.groups.size(); ++index) {
        for_each_tensor(problem.groups[index], [&](TensorUse tensor) {
            tensor.group = index;
            visit(tensor);
        });
    }
}

std::string describe(const GroupedMatmul& problem) {
    return concat(problem.groups.size(), " groups, of which the first is a ",
                  describe(problem.groups.front()));
}

Recipes<GroupedMatmul> recipes_for(const GroupedMatmul& problem, std::byte* workspace) {
    Recipes<GroupedMatmul> recipes;
    Recipe<GroupedMatmul>& recipe = recipes.emplace_back(workspace);
    GroupedMatmul product = problem;
    for (Matmul& group : product.groups) group = converted(group, recipe);
    recipe.multiply(std::move(product));
    return recipes;
}

}  // namespace ck::core
