#include "benchmark/peers/onednn_convolution.hpp"

#include <oneapi/dnnl/dnnl.hpp>

namespace ck::profiler {
namespace {

using Description = dnnl::memory::desc;
using Tag = dnnl::memory::format_tag;
constexpr auto kF32 = dnnl::memory::data_type::f32;
constexpr auto kAlgorithm = dnnl::algorithm::convolution_auto;

/// From (N, ..., G, C) to (N, G C, ...).
Description images(const TensorSpec& tensor) {
    Extents lengths(tensor.lengths.begin(), tensor.lengths.end() - 2);
    lengths.insert(lengths.begin() + 1, tensor.length('g') * tensor.lengths.back());
    return {lengths, kF32, std::array{Tag::nwc, Tag::nhwc, Tag::ndhwc}.at(lengths.size() - 3)};
}

/// From (G, K, ..., C) to (G, K, C, ...). Some of oneDNN's kernels take no G, even of length 1.
Description filters(TensorSpec tensor) {
    const bool has_groups = tensor.length('g') > 1;
    for (Extents* list : {&tensor.lengths, &tensor.strides}) {
        std::rotate(list->begin() + 2, list->end() - 1, list->end());
        if (!has_groups) list->erase(list->begin());
    }
    return {tensor.lengths, kF32, tensor.strides};
}

/// What the three directions share.
struct Geometry {
    Geometry(const Problem& problem, const TensorSpec& input, const TensorSpec& weights,
             const TensorSpec& output)
        : x(images(input)),
          given_w(filters(weights)),
          w(given_w.dims(), kF32, Tag::any),
          y(images(output)),
          steps(list(problem, "stride")),
          gaps(list(problem, "dilation")),
          left(list(problem, "left_pad")),
          right(list(problem, "right_pad")) {
        for (long_index_t& gap : gaps) --gap;
    }

    static Extents list(const Problem& problem, const char* name) {
        return std::get<Extents>(problem.constants.at(name));
    }

    dnnl::convolution_forward::desc forward(dnnl::prop_kind kind,
                                            const Description& bias = {}) const {
        return {kind, kAlgorithm, x, w, bias, y, steps, gaps, left, right};
    }

    Description x;
    Description given_w;
    /// In the layout that oneDNN prefers.
    Description w;
    Description y;
    Extents steps;
    Extents gaps;
    Extents left;
    Extents right;
};

/// A role that a convolution ignores.
constexpr int kGivenWeights = DNNL_ARG_WEIGHTS_1;

struct Primitive {
    dnnl::primitive convolution;
    Description weights;
    /// The role of each of the problem's inputs, and last that of its output.
    std::vector<std::pair<int, Description>> tensors;
};

Primitive forward(const Problem& problem, const dnnl::engine& engine) {
    const Geometry g(problem, problem.inputs[0], problem.inputs[1], problem.outputs[0].tensor);
    std::vector<std::pair<int, Description>> tensors{{DNNL_ARG_SRC, g.x},
                                                     {kGivenWeights, g.given_w}};
    dnnl::post_ops steps;
    if (problem.inputs.size() == 4) {
        tensors.emplace_back(DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1, g.y);
        steps.append_binary(dnnl::algorithm::binary_add, g.y);
    }
    Description bias;
    if (problem.inputs.size() > 2) {
        bias = {{g.y.dims()[1]}, kF32, Tag::a};
        tensors.emplace_back(DNNL_ARG_BIAS, bias);
        steps.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
    }
    tensors.emplace_back(DNNL_ARG_DST, g.y);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps);
    const dnnl::convolution_forward::primitive_desc chosen(
        g.forward(dnnl::prop_kind::forward_inference, bias), attributes, engine);
    return {dnnl::convolution_forward(chosen), chosen.weights_desc(), tensors};
}

Primitive backward_data(const Problem& problem, const dnnl::engine& engine) {
    const Geometry g(problem, problem.outputs[0].tensor, problem.inputs[1], problem.inputs[0]);
    const dnnl::convolution_backward_data::primitive_desc chosen(
        {kAlgorithm, g.x, g.w, g.y, g.steps, g.gaps, g.left, g.right}, engine,
        {g.forward(dnnl::prop_kind::forward_training), engine});
    return {dnnl::convolution_backward_data(chosen),
            chosen.weights_desc(),
            {{DNNL_ARG_DIFF_DST, g.y}, {kGivenWeights, g.given_w}, {DNNL_ARG_DIFF_SRC, g.x}}};
}

Primitive backward_weight(const Problem& problem, const dnnl::engine& engine) {
    const Geometry g(problem, problem.inputs[1], problem.outputs[0].tensor, problem.inputs[0]);
    const dnnl::convolution_backward_weights::primitive_desc chosen(
        {kAlgorithm, g.x, g.w, g.y, g.steps, g.gaps, g.left, g.right}, engine,
        {g.forward(dnnl::prop_kind::forward_training), engine});
    return {dnnl::convolution_backward_weights(chosen),
            chosen.diff_weights_desc(),
            {{DNNL_ARG_DIFF_DST, g.y}, {DNNL_ARG_SRC, g.x}, {kGivenWeights, g.given_w}}};
}

const std::map<std::string, Primitive (*)(const Problem&, const dnnl::engine&)> kOps{
    {"conv_fwd", forward},
    {"conv_fwd_bias_relu", forward},
    {"conv_fwd_add_bias_relu", forward},
    {"conv_bwd_data", backward_data},
    {"conv_bwd_weight", backward_weight}};

class Convolution {
  public:
    Convolution(const std::string& op, const Problem& problem, const Buffers& buffers,
                Reordering reordering)
        : reorders_in_call_(reordering == Reordering::InEachCall),
          primitive_(kOps.at(op)(problem, engine_)) {
        for (const auto& [role, description] : primitive_.tensors)
            memory_[role] = {description, engine_, nullptr};
        dnnl::memory& given = memory_[kGivenWeights];
        dnnl::memory copy(primitive_.weights, engine_);
        reorder_ = makes_weights() ? dnnl::reorder(copy, given) : dnnl::reorder(given, copy);
        for (int set = 0; set < buffers.set_count(); ++set) {
            point_at(buffers.set(set));
            if (!reorders_in_call_) {
                copy = {primitive_.weights, engine_};
                if (!makes_weights()) reorder_.execute(stream_, given, copy);
            }
            copies_[given.get_data_handle()] = copy;
        }
        stream_.wait();
    }

    void run(const Pointers& pointers) {
        point_at(pointers);
        dnnl::memory& given = memory_[kGivenWeights];
        dnnl::memory& copy = memory_[makes_weights() ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS] =
            copies_.at(given.get_data_handle());
        if (reorders_in_call_ && !makes_weights()) reorder_.execute(stream_, given, copy);
        primitive_.convolution.execute(stream_, memory_);
        // The first call's result is the one that is checked.
        if (makes_weights() && (reorders_in_call_ || !std::exchange(has_run_, true)))
            reorder_.execute(stream_, copy, given);
        stream_.wait();
    }

  private:
    bool makes_weights() const { return primitive_.tensors.back().first == kGivenWeights; }

    void point_at(const Pointers& pointers) {
        for (std::size_t i = 0; i < pointers.inputs.size(); ++i) {
            memory_[primitive_.tensors[i].first].set_data_handle(
                const_cast<void*>(pointers.inputs[i]));
        }
        memory_[primitive_.tensors.back().first].set_data_handle(pointers.outputs[0]);
    }

    bool reorders_in_call_;
    bool has_run_ = false;
    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    Primitive primitive_;
    std::unordered_map<int, dnnl::memory> memory_;
    /// The weights in oneDNN's layout, by the address of the given ones.
    std::map<const void*, dnnl::memory> copies_;
    dnnl::reorder reorder_;
};

}  // namespace

bool is_onednn_convolution(const std::string& op) { return kOps.contains(op); }

std::function<void(const Pointers&)> onednn_convolution(const std::string& op,
                                                        const Problem& problem,
                                                        const Buffers& buffers,
                                                        Reordering reordering) {
    return std::bind_front(&Convolution::run,
                           std::make_shared<Convolution>(op, problem, buffers, reordering));
}

}  // namespace ck::profiler
