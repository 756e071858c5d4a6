#include "core/reduction/problem.hpp"

#include <numeric>
#include <span>

#include "core/element_types.hpp"
#include "core/limits.hpp"
#include "core/reduction/reducers.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using enum Reduction::Tensor;
using Axis = Reduction::Axis;

template <class Problem>
auto axes_of(Problem& problem) {
    return std::span(problem.axes, problem.rank);
}

/// As a double, which cannot overflow.
double count_along(const Reduction& problem, bool reduced) {
    double count = 1;
    for (const Axis& axis : axes_of(problem)) {
        if (axis.is_reduced == reduced) count *= static_cast<double>(axis.length);
    }
    return count;
}

long_index_t exact_count_along(const Reduction& problem, bool reduced) {
    long_index_t count = 1;
    for (const Axis& axis : axes_of(problem)) count *= axis.is_reduced == reduced ? axis.length : 1;
    return count;
}

/// From the tensor's first element to its last.
double span_of(const Reduction& problem, int tensor) {
    double span = 1;
    for (const Axis& axis : axes_of(problem)) {
        if (axis.is_reduced && is_per_row(problem.types.kind, tensor)) continue;
        if (axis.length == 0) return 0;
        span += static_cast<double>(axis.length - 1) * static_cast<double>(axis.strides[tensor]);
    }
    return span;
}

bool is_optional(int tensor) { return tensor == kMean || tensor == kInverseDeviation; }

void move_tensor(Reduction& problem, int from, int to) {
    problem.types.tensors[to] = problem.types.tensors[from];
    problem.data[to] = problem.data[from];
    for (Axis& axis : axes_of(problem)) axis.strides[to] = axis.strides[from];
}

void drop_tensor(Reduction& problem, int tensor) {
    problem.types.tensors[tensor] = ElementType::Other;
    problem.data[tensor] = nullptr;
    for (Axis& axis : axes_of(problem)) axis.strides[tensor] = 0;
}

/// `before` without its idle steps, and the Ds that it then reads.
struct Prologue {
    explicit Prologue(const Epilogue& before) : steps(before) {
        std::iota(std::begin(inputs), std::end(inputs), int{kD0});
        drop_idle_steps(steps, inputs);
    }
    std::span<const int> read() const { return {inputs, inputs + operand_count(steps)}; }

    Epilogue steps;
    int inputs[kMaxOperands]{};
};

void drop_unread_inputs(Reduction& problem) {
    const Prologue prologue(problem.formula.before);
    problem.formula.before = prologue.steps;
    int next = kD0;
    for (const int input : prologue.read()) move_tensor(problem, input, next++);
    while (next < Reduction::kTensorCount) drop_tensor(problem, next++);
}

Fault bad_formula(const Reduction& problem) {
    const Reduction::Formula& formula = problem.formula;
    if (formula.epsilon < 0 || std::isnan(formula.epsilon)) {
        return Refusal{concat("epsilon is ", formula.epsilon, ", but must be at least 0")};
    }
    if (step_set_of(formula.before) > StepSet::Matmul) {
        return Refusal{"the functor before the normalisation has a step that reads two inputs"};
    }
    return bad_operand_count("the functor after a normalisation", formula.after);
}

Fault bad_counts(const Reduction& problem) {
    const double length = count_along(problem, true);
    const double elements = count_along(problem, false) * std::max(length, 1.0);
    if (elements > static_cast<double>(kMaxBytes)) {
        return Refusal{concat("there are ", elements, " elements, but the limit is ", kMaxBytes)};
    }
    if (has_tensor(problem.types, kIndices) && length > static_cast<double>(kMaxIndex)) {
        return Refusal{concat("each result comes from ", static_cast<long_index_t>(length),
                              " elements, but an index can count only ", kMaxIndex)};
    }
    return {};
}

Fault bad_tensor(const Reduction& problem, int tensor) {
    const double span = span_of(problem, tensor);
    if (!has_tensor(problem.types, tensor) || span == 0) return {};
    const char* name = Reduction::name_of(tensor);
    for (const Axis& axis : axes_of(problem)) {
        if (axis.length == 1) continue;
        if (Fault fault = bad_stride(name, axis.strides[tensor], kMaxBytes)) return fault;
    }
    return bad_memory(name, problem.data[tensor], problem.types.tensors[tensor], span);
}

void number_positions(Reduction& problem) {
    long_index_t stride = 1;
    for (int i = problem.rank - 1; i >= 0; --i) {
        Axis& axis = problem.axes[i];
        if (axis.is_reduced) axis.strides[kPosition] = std::exchange(stride, stride * axis.length);
    }
}

bool can_absorb(const Axis& inner, const Axis& outer) {
    for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
        if (!nests(outer, inner, tensor)) return false;
    }
    return inner.is_reduced == outer.is_reduced;
}

double elements_in(const Reduction& problem) {
    return count_along(problem, false) * count_along(problem, true);
}

}  // namespace

Result<Reduction> simplify(Reduction problem) {
    if (!problem.fault.empty()) return Refusal{problem.fault};
    for (const Axis& axis : axes_of(problem)) {
        if (Fault fault = bad_size("a length", axis.length)) return *std::move(fault);
    }
    if (Fault fault = bad_formula(problem)) return *std::move(fault);
    if (writes_nothing(problem)) return problem;
    if (Fault fault = bad_counts(problem)) return *std::move(fault);
    drop_unread_inputs(problem);
    for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
        if (Fault fault = bad_tensor(problem, tensor)) return *std::move(fault);
    }

    if (problem.formula.beta != 0) move_tensor(problem, kY, kPrior);
    if (has_tensor(problem.types, kIndices) && count_along(problem, true) > 0) {
        number_positions(problem);
    }
    return merged(std::move(problem));
}

Reduction merged(Reduction problem) {
    const bool has_empty_rows = count_along(problem, true) == 0;
    // Last first, and stable, so that axes along which x is broadcast still find their neighbours.
    Axis sorted[Reduction::kMaxRank];
    int count = 0;
    const auto x_stride = [](const Axis& axis) { return axis.strides[kX]; };
    for (int i = problem.rank - 1; i >= 0; --i) {
        const Axis& axis = problem.axes[i];
        if (axis.length == 1 || (axis.is_reduced && has_empty_rows)) continue;
        Axis* place =
            std::ranges::upper_bound(sorted, sorted + count, x_stride(axis), {}, x_stride);
        std::shift_right(place, sorted + ++count, 1);
        *place = axis;
    }

    problem.rank = 0;
    if (has_empty_rows) problem.axes[problem.rank++] = {0, true, {}};
    for (const Axis& outer : std::span(sorted, count)) {
        const std::span done = axes_of(problem);
        const auto inner =
            std::ranges::find_if(done, [&](const Axis& axis) { return can_absorb(axis, outer); });
        if (inner != done.end()) {
            inner->length *= outer.length;
        } else {
            problem.axes[problem.rank++] = outer;
        }
    }
    return problem;
}

bool writes_nothing(const Reduction& problem) {
    if (count_along(problem, false) == 0) return true;
    const bool saves = problem.data[kMean] != nullptr || problem.data[kInverseDeviation] != nullptr;
    return maps_rows(problem.types.kind) && count_along(problem, true) == 0 && !saves;
}

void for_each_tensor(Reduction& problem, const TensorVisitor& visit) {
    const Prologue prologue(problem.formula.before);
    for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
        if (!has_tensor(problem.types, tensor)) continue;
        if (is_optional(tensor) && problem.data[tensor] == nullptr) continue;
        if (tensor >= kD0 && std::ranges::count(prologue.read(), tensor) == 0) continue;
        TensorUse use =
            use_of(Reduction::name_of(tensor), problem.data[tensor], problem.types.tensors[tensor],
                   static_cast<std::size_t>(span_of(problem, tensor)));
        use.written = tensor == kY || (tensor != kPrior && is_per_row(problem.types.kind, tensor));
        if (use.bytes > 0) visit(use);
    }
}

std::string describe(const Reduction& problem) {
    constexpr const char* kKinds[] = {"reduce", "softmax", "normalize", "moments"};
    std::string line = concat(kKinds[static_cast<int>(problem.types.kind)], ", lengths");
    for (const Axis& axis : axes_of(problem)) {
        line += axis.is_reduced ? concat(" (", axis.length, ")") : concat(" ", axis.length);
    }
    for (const int tensor : {kX, kY}) {
        line += concat(", ", Reduction::name_of(tensor), " ",
                       facts_of(problem.types.tensors[tensor]).name, " strides");
        for (const Axis& axis : axes_of(problem)) line += concat(" ", axis.strides[tensor]);
    }
    return line;
}

bool can_be_served(const Reduction::Types& types) {
    if (maps_rows(types.kind) && types.sums != ElementType::F32) return false;
    // DTYPES has no word for i32.
    bool is_served = is_built(types.tensors[kX]) || types.tensors[kX] == ElementType::I32;
    with_reducer<PreciseMath>(types, {}, [&]<class Reducer>(const Reducer&) {
        for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
            if (!has_tensor(types, tensor)) continue;
            const TypeSet allowed =
                tensor == kY || tensor == kIndices ? Reducer::kResultTypes : Reducer::kInputTypes;
            is_served = is_served && contains(allowed, types.tensors[tensor]);
        }
    });
    return is_served;
}

long_index_t row_count(const Reduction& problem) { return exact_count_along(problem, false); }
long_index_t row_length(const Reduction& problem) { return exact_count_along(problem, true); }

bool has_contiguous_rows(const Reduction& problem) {
    for (const Axis& axis : axes_of(problem)) {
        for (int tensor = 0; tensor < Reduction::kTensorCount && axis.is_reduced; ++tensor) {
            const bool has_length =
                has_tensor(problem.types, tensor) && !is_per_row(problem.types.kind, tensor);
            if (has_length && axis.strides[tensor] != 1) return false;
        }
    }
    return std::ranges::count_if(axes_of(problem), &Axis::is_reduced) == 1;
}

double input_bytes(const Reduction& problem) {
    int bytes = facts_of(problem.types.tensors[kX]).bytes;
    for (int d = kD0; d < Reduction::kTensorCount && has_tensor(problem.types, d); ++d) {
        bytes += facts_of(problem.types.tensors[d]).bytes;
    }
    return elements_in(problem) * bytes;
}

double output_bytes(const Reduction& problem) {
    const double elements =
        maps_rows(problem.types.kind) ? elements_in(problem) : count_along(problem, false);
    return elements * facts_of(problem.types.tensors[kY]).bytes;
}

}  // namespace ck::core
