#include "gpu/reduction/row_layout.hpp"

#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Reduction;
using enum Reduction::Tensor;

/// The two kept axes, the inner one first.
std::array<const Reduction::Axis*, 2> kept_axes(const Reduction& problem) {
    static constexpr Reduction::Axis kUnit{1, false, {}};
    std::array kept{&kUnit, &kUnit};
    for (int i = 0, next = 0; i < problem.rank; ++i) {
        if (!problem.axes[i].is_reduced) kept.at(next++) = &problem.axes[i];
    }
    return kept;
}

}  // namespace

RowTensor row_tensor(const Reduction& problem, int tensor) {
    const auto [inner, outer] = kept_axes(problem);
    return {problem.data[tensor], static_cast<std::uint32_t>(outer->strides[tensor]),
            static_cast<std::uint32_t>(inner->strides[tensor])};
}

Divisor inner_rows_of(const Reduction& problem) {
    return Divisor(static_cast<int>(kept_axes(problem)[0]->length));
}

bool has_short_strides(const Reduction& problem) {
    return std::all_of(problem.axes, problem.axes + problem.rank, [](const Reduction::Axis& axis) {
        return std::ranges::max(axis.strides) <= core::kMaxIndex;
    });
}

bool has_at_most_an_addend(const Reduction::Types& types) {
    return (!core::has_tensor(types, kD0) || types.tensors[kD0] == types.tensors[kX]) &&
           !core::has_tensor(types, kD0 + 1);
}

core::Fault bad_prologue(const core::Epilogue& before) {
    if (before.count == 0 || (before.count == 1 && before.steps[0].kind == core::StepKind::Add))
        return {};
    return Refusal{concat("the functor before the normalisation has ", before.count,
                          " steps, but this kernel can only add one input")};
}

core::Fault bad_softmax_beta(const Reduction& problem) {
    if (problem.types.kind != Reduction::Kind::Softmax || problem.formula.beta == 0) return {};
    return Refusal{concat("beta is ", problem.formula.beta, ", but this kernel needs 0")};
}

}  // namespace ck::gpu
