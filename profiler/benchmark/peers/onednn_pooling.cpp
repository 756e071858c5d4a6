#include "benchmark/peers/onednn_pooling.hpp"

#include <oneapi/dnnl/dnnl.hpp>

namespace ck::profiler {
namespace {

/// oneDNN names the channels second, wherever they lie.
dnnl::memory::desc channels_second(TensorSpec tensor) {
    for (Extents* list : {&tensor.lengths, &tensor.strides})
        std::rotate(list->begin() + 1, list->end() - 1, list->end());
    return {tensor.lengths, dnnl::memory::data_type::f32, tensor.strides};
}

}  // namespace

bool is_onednn_pooling(const std::string& op) {
    return op.ends_with("_pool2d") || op.ends_with("_pool3d");
}

std::function<void(const Pointers&)> onednn_pooling(const std::string& op, const Problem& problem) {
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    const dnnl::memory x(channels_second(problem.inputs[0]), engine, nullptr);
    const dnnl::memory y(channels_second(problem.outputs[0].tensor), engine, nullptr);
    const auto list = [&](const char* name) {
        return std::get<Extents>(problem.constants.at(name));
    };
    const dnnl::pooling_forward::desc operation(dnnl::prop_kind::forward_inference,
                                                op.starts_with("max")
                                                    ? dnnl::algorithm::pooling_max
                                                    : dnnl::algorithm::pooling_avg_include_padding,
                                                x.get_desc(), y.get_desc(), list("stride"),
                                                list("window"), list("padding"), list("padding"));
    const dnnl::pooling_forward primitive({operation, engine});
    return [x, y, primitive, stream = dnnl::stream(engine)](const Pointers& pointers) mutable {
        x.set_data_handle(const_cast<void*>(pointers.inputs[0]));
        y.set_data_handle(pointers.outputs[0]);
        primitive.execute(stream, {{DNNL_ARG_SRC, x}, {DNNL_ARG_DST, y}});
        stream.wait();
    };
}

}  // namespace ck::profiler
