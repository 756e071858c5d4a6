// The epilogues that get straight-line code: those whose steps are some of these, in this order.
// The kernel holds the list once, with a uniform branch around each step. The interpreter runs all
// other epilogues.
#pragma once

#include <optional>

#include "ck/core/epilogue.hpp"

namespace ck::hopper {

struct LineStep {
    core::StepKind kind;
    bool of_bias = false;  ///< Its operand is the bias, and not a matrix.
};

inline constexpr std::array kLine{
    LineStep{core::StepKind::Scale},       LineStep{core::StepKind::Add, true},
    LineStep{core::StepKind::Add},         LineStep{core::StepKind::Clamp},
    LineStep{core::StepKind::SigmoidGate}, LineStep{core::StepKind::Add},
};

/// The sets of `kLine`'s steps that also have code of their own, with no branch in it. Some
/// kernels have only the first few: see `hot_lines`.
inline constexpr std::array<std::uint32_t, 6> kHotLines{
    0b00000,  // none
    0b10110,  // bias, residual, FastGELU
    0b10010,  // bias, FastGELU
    0b00010,  // bias
    0b01010,  // bias, clamp
    0b00110,  // bias, residual
};

/// Those of a convolution.
inline constexpr std::array<std::uint32_t, 3> kHotSlidingLines{
    0b0000,  // none
    0b1110,  // bias, residual, clamp
    0b1010,  // bias, clamp
};

/// The one that does before a normalisation: bias, ReLU, residual.
inline constexpr std::uint32_t kHotNormalizedLine = 0b101010;

/// Among the bits of the steps that are taken: the bias has a value for each row, not each column.
inline constexpr std::uint32_t kBiasOfRows = 1U << kLine.size();

/// Those that may come before `PackedRows`: scale, bias, clamp.
inline constexpr std::uint32_t kPackedSteps = 0b1011;

/// An epilogue laid over `kLine`.
struct StraightLine {
    std::uint32_t taken;  ///< A bit for each entry of `kLine`.
    core::Step steps[kLine.size()];
};

/// Takes the steps from `first` on. Those before it have each read an operand. `bias` is the index
/// of the operand that is the bias, or -1. Gives nothing if the steps do not fit.
inline std::optional<StraightLine> lay_over_line(const core::Epilogue& epilogue, int first,
                                                 int bias) {
    StraightLine line{};
    const LineStep* place = kLine.begin();
    int operand = first;
    for (int index = first; index < epilogue.count; ++index) {
        const core::Step step = epilogue.steps[index];
        const bool of_bias = core::reads_operand(step.kind) && operand == bias;
        // A bias that follows the residual may as well come before it.
        const LineStep* from = of_bias && place == &kLine[3] ? &kLine[1] : place;
        const LineStep* found = std::find_if(from, kLine.end(), [&](LineStep candidate) {
            return candidate.kind == step.kind && candidate.of_bias == of_bias;
        });
        if (found == kLine.end()) return {};
        place = std::max(place, found + 1);
        const auto position = found - kLine.begin();
        line.taken |= 1U << position;
        line.steps[position] = step;

        if (core::reads_operand(step.kind)) ++operand;
    }

    return line;
}

}  // namespace ck::hopper
