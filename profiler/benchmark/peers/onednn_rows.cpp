#include "benchmark/peers/onednn_rows.hpp"

#include <oneapi/dnnl/dnnl.hpp>

namespace ck::profiler {
namespace {

using Description = dnnl::memory::desc;

Description packed(const Extents& lengths) {
    using dnnl::memory;
    return {lengths, memory::data_type::f32,
            lengths.size() == 1 ? memory::format_tag::a : memory::format_tag::ab};
}

dnnl::primitive primitive_for(const std::string& op, const Problem& problem, const Description& x,
                              const Description& y, const dnnl::engine& engine) {
    constexpr auto kInference = dnnl::prop_kind::forward_inference;
    if (op == "softmax") return dnnl::softmax_forward({{kInference, x, 1}, engine});
    if (op == "layernorm") {
        const auto epsilon = static_cast<float>(std::get<double>(problem.constants.at("epsilon")));
        const auto flags =
            dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift;
        return dnnl::layer_normalization_forward({{kInference, x, epsilon, flags}, engine});
    }
    return dnnl::reduction({{dnnl::algorithm::reduction_sum, x, y, 0, 0}, engine});
}

}  // namespace

bool is_onednn_row_op(const std::string& op) {
    return op == "softmax" || op == "layernorm" || op == "reduce_rows" || op == "reduce_columns";
}

std::function<void(const Pointers&)> onednn_row_op(const std::string& op, const Problem& problem) {
    static constexpr std::array kInputRoles{DNNL_ARG_SRC, DNNL_ARG_SCALE, DNNL_ARG_SHIFT};
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    std::unordered_map<int, dnnl::memory> memory;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
        memory[kInputRoles.at(i)] = {packed(problem.inputs[i].lengths), engine, nullptr};
    }
    Extents y_lengths = problem.inputs[0].lengths;
    if (op.starts_with("reduce")) y_lengths[op == "reduce_rows" ? 1 : 0] = 1;
    memory[DNNL_ARG_DST] = {packed(y_lengths), engine, nullptr};
    const dnnl::primitive primitive =
        primitive_for(op, problem, packed(problem.inputs[0].lengths), packed(y_lengths), engine);

    return [=, stream = dnnl::stream(engine)](const Pointers& pointers) mutable {
        for (std::size_t i = 0; i < pointers.inputs.size(); ++i) {
            memory[kInputRoles.at(i)].set_data_handle(const_cast<void*>(pointers.inputs[i]));
        }
        memory[DNNL_ARG_DST].set_data_handle(pointers.outputs[0]);
        primitive.execute(stream, memory);
        stream.wait();
    };
}

}  // namespace ck::profiler
