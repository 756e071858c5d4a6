#include "core/map/window.hpp"

#include "core/limits.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

using Axis = Window::Axis;
using Member = long_index_t Axis::*;

constexpr std::array<const char*, Window::kRank> kAxisNames{"N", "C", "the depth", "the height",
                                                            "the width"};

struct Shape {
    const char* name;
    Member length;
    Member stride;
};

double product_of(const Window& window, Member member) {
    double product = 1;
    for (const Axis& axis : window.axes) product *= static_cast<double>(axis.*member);
    return product;
}

/// How many elements lie from the first to the last.
template <class Number>
Number span_of(const Window& window, const Shape& shape) {
    Number span = 1;
    for (const Axis& axis : window.axes) {
        span +=
            static_cast<Number>(axis.*shape.length - 1) * static_cast<Number>(axis.*shape.stride);
    }
    return span;
}

constexpr Shape kInput{"the input", &Axis::x_length, &Axis::x_stride};

/// Calls `visit(shape, pointer, type)` for each tensor that has elements.
template <class Problem, class Visit>
void for_each_shape(Problem& window, Visit visit) {
    if (product_of(window, &Axis::x_length) > 0) visit(kInput, window.x, window.types.element);
    visit(Shape{"the output", &Axis::y_length, &Axis::y_stride}, window.y, window.types.element);
    if (has_indices(window)) {
        visit(Shape{"the indices", &Axis::y_length, &Axis::index_stride}, window.indices,
              ElementType::I32);
    }
}

Fault bad_axis(const Axis& axis, int dimension) {
    const char* name = kAxisNames.at(dimension);
    for (const auto& [what, value, least] : {std::tuple{"input length", axis.x_length, 0},
                                             {"output length", axis.y_length, 0},
                                             {"window length", axis.taps, 1},
                                             {"window stride", axis.step, 1},
                                             {"dilation", axis.dilation, 1},
                                             {"left pad", axis.left_pad, 0},
                                             {"right pad", axis.right_pad, 0}}) {
        if (value >= least) continue;
        return Refusal{
            concat("the ", what, " along ", name, " is ", value, ", but must be at least ", least)};
    }
    if (dimension < Window::kDepth && axis.x_length != axis.y_length) {
        return Refusal{concat("the output's ", name, " is ", axis.y_length, ", but the input's is ",
                              axis.x_length)};
    }
    const long_index_t padded = axis.left_pad + axis.x_length + axis.right_pad;
    if (Fault fault = bad_size("a padded input length", padded)) return fault;
    const long_index_t reach = (axis.taps - 1) * axis.dilation + 1;
    const long_index_t fitting = padded < reach ? 0 : (padded - reach) / axis.step + 1;
    if (axis.y_length <= fitting) return {};
    return Refusal{concat("the output length along ", name, " is ", axis.y_length, ", but only ",
                          fitting, " windows fit in the padded input")};
}

Fault bad_tensor(Window& window, const Shape& shape, const void* data, ElementType type) {
    for (Axis& axis : window.axes) {
        if (axis.*shape.length == 1) axis.*shape.stride = 0;
        if (Fault fault = bad_stride(shape.name, axis.*shape.stride, kMaxIndex)) return fault;
    }
    return bad_memory(shape.name, data, type, span_of<double>(window, shape));
}

Fault check_and_tidy(Window& window) {
    if (!window.fault.empty()) return Refusal{window.fault};
    for (int dimension = 0; Axis & axis : window.axes) {
        // What is never applied may have any value.
        if (axis.y_length <= 1) axis.step = 1;
        if (axis.taps == 1) axis.dilation = 1;
        if (Fault fault = bad_axis(axis, dimension++)) return fault;
    }
    if (writes_nothing(window)) return {};
    if (output_count(window) > static_cast<double>(kMaxBytes)) {
        return Refusal{concat("the output has ", output_count(window),
                              " elements, but the limit is ", kMaxBytes)};
    }
    if (product_of(window, &Axis::x_length) == 0) {
        for (Axis& axis : window.axes) axis.x_stride = 0;
    }

    Fault fault;
    for_each_shape(window, [&](const Shape& shape, const void* data, ElementType type) {
        if (!fault) fault = bad_tensor(window, shape, data, type);
    });
    if (fault || !has_indices(window)) return fault;
    return bad_size("the largest index", span_of<long_index_t>(window, kInput) - 1);
}

}  // namespace

Result<Window> simplify(Window window) {
    if (Fault fault = check_and_tidy(window)) return *std::move(fault);
    return window;
}

bool can_be_pooled(ElementType type) {
    using enum ElementType;
    return type == F16 || type == BF16 || type == F32 || type == I8 || type == kElementType<f8_t> ||
           type == kElementType<bf8_t>;
}

double tap_count(const Window& window) { return product_of(window, &Axis::taps); }

double output_count(const Window& window) { return product_of(window, &Axis::y_length); }

double traffic_bytes(const Window& window) {
    const double outputs = output_count(window);
    return (product_of(window, &Axis::x_length) + outputs) * facts_of(window.types.element).bytes +
           (has_indices(window) ? outputs * sizeof(std::int32_t) : 0);
}

bool writes_nothing(const Window& window) { return output_count(window) == 0; }

void for_each_tensor(Window& window, const TensorVisitor& visit) {
    if (writes_nothing(window)) return;
    for_each_shape(window, [&](const Shape& shape, auto& data, ElementType type) {
        visit(use_of(shape.name, data, type, span_of<std::size_t>(window, shape)));
    });
}

std::string describe(const Window& window) {
    std::string line = concat(window.kind == Window::Kind::Average ? "average" : "max",
                              " pooling of ", facts_of(window.types.element).name);
    for (int dimension = 0; const Axis& axis : window.axes) {
        line += concat(", ", kAxisNames.at(dimension), " ", axis.x_length);
        if (dimension++ < Window::kDepth) continue;
        line += concat(" to ", axis.y_length, " by ", axis.taps, " taps");
    }
    return line;
}

}  // namespace ck::core
