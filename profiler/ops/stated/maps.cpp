// Elementwise ops and pooling.
#include "ops/stated/stage.hpp"

namespace ck::profiler {

using core::Map;
using core::Window;

void add_tensors(Stage& stage, Map& problem) {
    const auto tensor = [&](const std::string& name, int number) {
        TensorSpec spec = typed(name, problem.types.tensors[number]);
        extend(spec, '!', 1, 0);
        for (char letter = 'a'; const Map::Axis& axis : std::span(problem.axes, problem.rank)) {
            if (axis.length != 1) extend(spec, letter++, axis.length, axis.strides[number]);
        }
        return spec;
    };
    const TensorSpec y = tensor("y", Map::kY);
    const Source x = stage.add_input(tensor("x", Map::kX), problem.data[Map::kX]);
    const Steps steps(problem.steps, noise_of(y.type), [&](int d) {
        return stage.add_input(tensor("D" + std::to_string(d), Map::kD0 + d),
                               problem.data[Map::kD0 + d]);
    });
    const auto formula = [=](Inputs inputs, const Extents& index) {
        return steps.apply({x.at(inputs, index, y.axes)}, inputs, index, y.axes);
    };
    stage.add_output(y, problem.data[Map::kY], formula,
                     {kFlopsToRead, steps.magnitude(x.tensor.deviation)});
}

void add_tensors(Stage& stage, Window& problem) {
    using Axis = Window::Axis;
    const auto tensor = [&](const char* name, ElementType type, long_index_t Axis::* length,
                            long_index_t Axis::* stride) {
        TensorSpec spec = typed(name, type);
        for (int i = 0; i < Window::kRank; ++i) {
            extend(spec, "ncdhw"[i], problem.axes[i].*length, problem.axes[i].*stride);
        }
        return spec;
    };
    const ElementType type = problem.types.element;
    stage.add_input(tensor("x", type, &Axis::x_length, &Axis::x_stride), problem.x);
    double taps = 1;
    for (const Axis& axis : problem.axes) taps *= static_cast<double>(axis.taps);

    const auto pool = [window = problem](Inputs inputs, const Extents& index) {
        return pooled(inputs.front(), window.axes, index, window.kind == Window::Kind::Average);
    };
    const auto y = [=](Inputs inputs, const Extents& index) {
        return Value{pool(inputs, index).value};
    };
    const Check check{kFlopsToRead * taps, 1};
    stage.add_output(tensor("y", type, &Axis::y_length, &Axis::y_stride), problem.y, y, check);
    if (problem.kind != Window::Kind::IndexedMax) return;
    const auto winner = [=](Inputs inputs, const Extents& index) {
        return Value{pool(inputs, index).position};
    };
    stage.add_output(tensor("indices", ElementType::I32, &Axis::y_length, &Axis::index_stride),
                     problem.indices, winner, check);
}

}  // namespace ck::profiler
