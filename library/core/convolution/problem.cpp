#include "core/convolution/problem.hpp"

#include <numeric>
#include <span>

#include "core/convolution/dimensions.hpp"
#include "core/matmul/modes.hpp"
#include "core/matmul/product_limits.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using namespace dimensions;
using Lengths = std::span<const long_index_t, kRank>;

constexpr std::array<const char*, kRank> kDimensionNames{"G", "N", "the channels", "D", "H", "W"};
constexpr const char* kInput = "the input";
constexpr const char* kWeights = "the weights";
constexpr const char* kOutput = "the output";

struct Shapes {
    Lengths x;
    Lengths w;
    Lengths y;
};

Shapes shapes_of(const Convolution& problem) {
    const Lengths a = problem.a.lengths;
    const Lengths b = problem.b.lengths;
    const Lengths e = problem.e.lengths;
    switch (problem.types.direction) {
        case Direction::Forward: return {a, b, e};
        case Direction::BackwardData: return {e, b, a};
        default: return {b, e, a};
    }
}

/// Of A, B and E.
std::array<const char*, 3> names_of(Direction direction) {
    switch (direction) {
        case Direction::Forward: return {kInput, kWeights, kOutput};
        case Direction::BackwardData: return {kOutput, kWeights, kInput};
        default: return {kOutput, kInput, kWeights};
    }
}

bool is_empty(Lengths lengths) { return std::ranges::count(lengths, 0) > 0; }

/// How many elements lie from the first to the last.
template <class Number, class Tensor>
Number span_of(const Tensor& tensor) {
    Number span = 1;
    for (int dimension = 0; dimension < kRank; ++dimension) {
        span += static_cast<Number>(tensor.lengths[dimension] - 1) *
                static_cast<Number>(tensor.strides[dimension]);
    }
    return span;
}

/// Calls `visit(name, pointer, tensor, type)` for each tensor that is read or written. A prologue's
/// operands come with their factor's `tensor`.
template <class Problem, class Visit>
void for_each_used(Problem& problem, Visit visit) {
    const MatmulTypes& types = problem.types.elements;
    const auto names = names_of(problem.types.direction);
    const auto factor = [&](int index, auto& tensor, ElementType type) {
        visit(names.at(index), tensor.data, tensor, type);
        auto& prologue = problem.prologues[index];
        // Unlike an epilogue's, one of these steps may read two operands.
        Epilogue steps = prologue.steps;
        std::array<int, kMaxOperands> read{};
        std::iota(read.begin(), read.end(), 0);
        drop_idle_steps(steps, read.data());
        for (const int operand : std::span(read).first(operand_count(steps))) {
            visit(index == 0 ? "a further tensor of A" : "a further tensor of B",
                  prologue.operands[operand], tensor, type);
        }
    };
    if (!sums_nothing(problem)) {
        factor(0, problem.a, types.a);
        factor(1, problem.b, types.b);
    }
    for_each_read_operand(problem.epilogue, [&](int d) {
        visit(kTensorNames.at(kD0 + d), problem.ds[d].data, problem.ds[d], types.ds[d]);
    });
    visit(names[2], problem.e.data, problem.e, types.e);
}

Fault bad_lengths(const Shapes& shapes) {
    const auto& [x, w, y] = shapes;
    for (const auto& [name, lengths] : {std::pair{"a length of the input", x},
                                        {"a length of the weights", w},
                                        {"a length of the output", y}}) {
        for (const long_index_t length : lengths) {
            if (Fault fault = bad_size(name, length)) return fault;
        }
    }
    for (const auto& [size, first_name, first, second_name, second] :
         {std::tuple{"G", kInput, x[kGroup], kWeights, w[kGroup]},
          {"G", kInput, x[kGroup], kOutput, y[kGroup]},
          {"N", kInput, x[kItem], kOutput, y[kItem]},
          {"C", kInput, x[kChannel], kWeights, w[kChannel]},
          {"K", kWeights, w[kItem], kOutput, y[kChannel]}}) {
        if (first == second) continue;
        return Refusal{
            concat(size, " is ", first, " in ", first_name, ", but ", second, " in ", second_name)};
    }
    return {};
}

Fault bad_axis(const Convolution::Axis& axis, const Shapes& shapes, int dimension) {
    const char* name = kDimensionNames.at(dimension);
    for (const auto& [what, value, least] : {std::tuple{"convolution's stride", axis.step, 1},
                                             {"dilation", axis.dilation, 1},
                                             {"left pad", axis.left_pad, 0},
                                             {"right pad", axis.right_pad, 0}}) {
        if (value >= least && value <= kMaxIndex) continue;
        return Refusal{concat("the ", what, " along ", name, " is ", value, ", but must be from ",
                              least, " to ", kMaxIndex)};
    }
    const long_index_t padded = axis.left_pad + shapes.x[dimension] + axis.right_pad;
    const long_index_t reach = (shapes.w[dimension] - 1) * axis.dilation + 1;
    if (Fault fault = bad_size("a padded input length", padded)) return fault;
    if (Fault fault = bad_size("a dilated filter length", std::max<long_index_t>(reach, 0))) {
        return fault;
    }
    // For a filter that does not fit, clients' own division may round up to one output.
    const long_index_t truncated = (padded - reach) / axis.step + 1;
    const long_index_t fitting = padded < reach ? 0 : truncated;
    const long_index_t length = shapes.y[dimension];
    if (length == fitting || length == truncated) return {};
    return Refusal{concat("the output length along ", name, " is ", length,
                          ", but the input, filter, stride, dilation and pads make it ", fitting)};
}

Fault bad_counts(const Shapes& shapes) {
    const auto spatial = [](Lengths lengths) {
        return static_cast<double>(lengths[kDepth] * lengths[kHeight]) *
               static_cast<double>(lengths[kWidth]);
    };
    const auto& [x, w, y] = shapes;
    const long_index_t channels = std::max(w[kItem], w[kChannel]);
    for (const auto& [name, part, factor] :
         {std::tuple{"the input's count of pixels", spatial(x), x[kItem]},
          {"the output's count of pixels", spatial(y), y[kItem]},
          {"the product of taps and channels", spatial(w), channels},
          {"the product of groups and channels", static_cast<double>(w[kGroup]), channels}}) {
        const double count = part * static_cast<double>(std::max<long_index_t>(factor, 1));
        if (count <= kMaxIndex) continue;
        return Refusal{concat(name, " is ", count, ", but the limit is ", kMaxIndex)};
    }
    return {};
}

/// Gives each D the lengths of E.
Fault broadcast_ds(Convolution& problem) {
    Fault fault;
    for_each_read_operand(problem.epilogue, [&](int index) {
        auto& d = problem.ds[index];
        for (int dimension = 0; dimension < kRank; ++dimension) {
            const long_index_t wanted = problem.e.lengths[dimension];
            const long_index_t length = std::exchange(d.lengths[dimension], wanted);
            if (length == 1) d.strides[dimension] = 0;
            if (length == 1 || length == wanted || fault) continue;
            fault = Refusal{concat("a length of D", index, " is ", length, ", but must be 1 or ",
                                   wanted, " as in ", names_of(problem.types.direction)[2])};
        }
    });
    return fault;
}

Fault bad_tensors(Convolution& problem) {
    Fault fault;
    for_each_used(problem, [&](const char* name, const void* data, auto& tensor, ElementType type) {
        for (int dimension = 0; dimension < kRank && !fault; ++dimension) {
            if (tensor.lengths[dimension] == 1) tensor.strides[dimension] = 0;
            fault = bad_stride(name, tensor.strides[dimension], kMaxBytes);
        }
        if (!fault) fault = bad_memory(name, data, type, span_of<double>(tensor));
    });
    return fault;
}

Fault bad_description(const Convolution& problem) {
    if (!problem.fault.empty()) return Refusal{problem.fault};
    if (Fault fault = bad_split(problem.k_parts)) return fault;
    if (Fault fault = bad_matmul_steps(problem.epilogue)) return fault;
    const Shapes shapes = shapes_of(problem);
    if (Fault fault = bad_lengths(shapes)) return fault;
    for (int dimension = kDepth; const Convolution::Axis& axis : problem.axes) {
        if (Fault fault = bad_axis(axis, shapes, dimension++)) return fault;
    }
    return {};
}

void drop_idle_work(Convolution& problem) {
    MatmulTypes& types = problem.types.elements;
    Epilogue steps = problem.epilogue;
    drop_idle_steps(steps, types.ds);
    drop_idle_steps(problem.epilogue, problem.ds);
    types.d_count = operand_count(problem.epilogue);
    for (Convolution::Prologue& prologue : problem.prologues) {
        drop_idle_steps(prologue.steps, prologue.operands);
    }
}

}  // namespace

Result<Convolution> simplify(Convolution problem) {
    if (Fault fault = bad_description(problem)) return *std::move(fault);
    if (writes_nothing(problem)) return problem;
    if (Fault fault = bad_counts(shapes_of(problem))) return *std::move(fault);
    if (Fault fault = broadcast_ds(problem)) return *std::move(fault);
    if (Fault fault = bad_tensors(problem)) return *std::move(fault);
    drop_idle_work(problem);
    return problem;
}

bool writes_nothing(const Convolution& problem) { return is_empty(problem.e.lengths); }

bool sums_nothing(const Convolution& problem) {
    return is_empty(problem.a.lengths) || is_empty(problem.b.lengths);
}

void for_each_tensor(Convolution& problem, const TensorVisitor& visit) {
    if (writes_nothing(problem)) return;
    for_each_used(problem, [&](const char* name, auto& data, const auto& tensor, ElementType type) {
        visit(use_of(name, data, type, span_of<std::size_t>(tensor)));
    });
}

Geometry geometry_of(const Convolution& problem) {
    const auto narrow = [](long_index_t size) { return static_cast<int>(size); };
    const auto [x, w, y] = shapes_of(problem);
    Geometry geometry{.groups = narrow(x[kGroup]),
                      .images = narrow(x[kItem]),
                      .c = narrow(x[kChannel]),
                      .k = narrow(y[kChannel]),
                      .axes = {}};
    for (int index = 0; index < kSpatialRank; ++index) {
        const Convolution::Axis& axis = problem.axes[index];
        const int dimension = kDepth + index;
        // Even a step that is never taken parts x's positions into phases with fewer taps.
        const bool steps = y[dimension] > 1 || problem.types.direction == Direction::BackwardData;
        geometry.axes[index] = {.x_length = narrow(x[dimension]),
                                .y_length = narrow(y[dimension]),
                                .taps = narrow(w[dimension]),
                                .step = steps ? narrow(axis.step) : 1,
                                .dilation = w[dimension] > 1 ? narrow(axis.dilation) : 1,
                                .left_pad = narrow(axis.left_pad)};
    }
    return geometry;
}

std::string describe(const Convolution& problem) {
    constexpr std::array kDirections{"forward", "backward-data", "backward-weight"};
    std::string line =
        concat(kDirections.at(static_cast<int>(problem.types.direction)), " convolution");
    for (int dimension = kDepth; const Convolution::Axis& axis : problem.axes) {
        line += concat(", ", kDimensionNames.at(dimension++), " stride ", axis.step, " dilation ",
                       axis.dilation, " pads ", axis.left_pad, " ", axis.right_pad);
    }
    for_each_used(problem,
                  [&](const char* name, const void*, const auto& tensor, ElementType type) {
                      line += concat(", ", name, " ", facts_of(type).name);
                      for (const long_index_t length : tensor.lengths) line += concat(" ", length);
                      line += " strides";
                      for (const long_index_t stride : tensor.strides) line += concat(" ", stride);
                  });
    return line;
}

}  // namespace ck::core
