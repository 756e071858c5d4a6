// Checking a contraction and merging its modes. contraction_recipes.cpp makes it a matmul.
#include "core/matmul/family.hpp"
#include "core/matmul/modes.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using Role = Mode::Role;

const char* name_of(Role role) {
    constexpr std::array kNames{"batch", "M", "N", "K"};
    return kNames.at(static_cast<int>(role));
}

bool is_empty_sum(const Mode& mode) { return mode.role == Role::K && mode.length == 0; }

/// Calls `visit(tensor)` for each tensor that the epilogue or the product uses.
template <class Visit>
void for_each_used(const Contraction& problem, Visit visit) {
    if (std::ranges::none_of(problem.modes, is_empty_sum)) {
        visit(kA);
        visit(kB);
    }
    for_each_read_operand(problem.epilogue, [&](int d) { visit(kD0 + d); });
    visit(kE);
}

/// How many elements lie from the first to the last.
template <class Number>
Number span_of(const Contraction& problem, int tensor) {
    Number span = 1;
    for (const Mode& mode : problem.modes) {
        if (!has_index(tensor, mode.role)) continue;
        span += static_cast<Number>(mode.length - 1) * static_cast<Number>(part_of(mode, tensor));
    }
    return span;
}

Fault bad_lengths(const Contraction& problem) {
    for (const Mode& mode : problem.modes) {
        if (const Fault fault = bad_size("the length", mode.length)) {
            return Refusal{concat("in a dimension of ", name_of(mode.role), ", ", fault->reason)};
        }
    }
    return {};
}

/// Gives each mode its strides in the tensors that use it, and 0 in the others.
void clear_unused_strides(Contraction& problem) {
    for (Mode& mode : problem.modes) {
        Mode cleared = unit_mode(mode.role);
        cleared.length = mode.length;
        for_each_used(problem, [&](int tensor) {
            if (has_index(tensor, mode.role)) part_of(cleared, tensor) = part_of(mode, tensor);
        });
        mode = cleared;
    }
}

Fault bad_tensor(const Contraction& problem, int tensor) {
    const char* name = kTensorNames.at(tensor);
    double elements = 1;
    for (const Mode& mode : problem.modes) {
        if (Fault fault = bad_stride(name, part_of(mode, tensor), kMaxBytes)) return fault;
        if (has_index(tensor, mode.role)) elements *= static_cast<double>(mode.length);
    }
    if (elements > static_cast<double>(kMaxBytes)) {
        return Refusal{concat(name, " has ", elements, " elements, but the limit is ", kMaxBytes)};
    }
    const void* data = tensor == kE ? problem.e : input_of(problem, tensor);
    return bad_memory(name, data, part_of(problem.types, tensor), span_of<double>(problem, tensor));
}

void drop_unread_strides(const Epilogue& epilogue, Mode& mode) {
    Epilogue steps = epilogue;
    drop_idle_steps(steps, mode.ds);
    std::fill(mode.ds + operand_count(steps), std::end(mode.ds), 0);
}

void drop_unit_modes(std::vector<Mode>& modes) {
    std::erase_if(modes, [](const Mode& mode) { return mode.length == 1; });
}

/// Merges one pair, if any can be.
bool merge_a_pair(std::vector<Mode>& modes) {
    for (Mode& into : modes) {
        for (Mode& from : modes) {
            if (&into != &from && merge(into, from)) return true;
        }
    }
    return false;
}

}  // namespace

Result<Contraction> simplify(Contraction problem) {
    if (!problem.fault.empty()) return Refusal{problem.fault};
    Fault fault = bad_lengths(problem);
    if (fault) return *std::move(fault);
    if (writes_nothing(problem)) return problem;

    std::vector<Mode>& modes = problem.modes;
    drop_unit_modes(modes);
    clear_unused_strides(problem);
    if (std::ranges::any_of(modes, is_empty_sum)) {
        std::erase_if(modes, [](const Mode& mode) { return mode.role == Role::K; });
        modes.push_back(unit_mode(Role::K));
        modes.back().length = 0;
    }
    for_each_used(problem, [&](int tensor) {
        if (!fault) fault = bad_tensor(problem, tensor);
    });
    if (fault) return *std::move(fault);

    for (Mode& mode : modes) drop_unread_strides(problem.epilogue, mode);
    drop_unread_operands(problem);
    drop_idle_rounding(problem.types);
    while (merge_a_pair(modes)) drop_unit_modes(modes);
    if (modes.size() > Copy::kMaxRank) {
        return Refusal{concat("there are ", modes.size(),
                              " dimensions that do not merge, but the limit is ", Copy::kMaxRank)};
    }
    return problem;
}

bool writes_nothing(const Contraction& problem) {
    return std::ranges::any_of(
        problem.modes, [](const Mode& mode) { return mode.length == 0 && mode.role != Role::K; });
}

void for_each_tensor(Contraction& problem, const TensorVisitor& visit) {
    for_each_used(problem, [&](int tensor) {
        const auto use = [&](auto& data) {
            return use_of(kTensorNames.at(tensor), data, part_of(problem.types, tensor),
                          span_of<std::size_t>(problem, tensor));
        };
        visit(tensor == kE ? use(problem.e) : use(input_of(problem, tensor)));
    });
}

std::string describe(const Contraction& problem) {
    std::string line = "contraction of";
    for (const Mode& mode : problem.modes)
        line += concat(" ", name_of(mode.role), " ", mode.length);
    for_each_used(problem, [&](int tensor) {
        line += concat(", ", kTensorNames.at(tensor), " ",
                       facts_of(part_of(problem.types, tensor)).name, " strides");
        for (const Mode& mode : problem.modes) {
            if (has_index(tensor, mode.role)) line += concat(" ", part_of(mode, tensor));
        }
    });
    return line;
}

}  // namespace ck::core
