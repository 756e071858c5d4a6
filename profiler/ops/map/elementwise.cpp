// Ops of DeviceElementwise: broadcasts, changes of layout, and batchnorm inference.
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
#include "ops/map/maps.hpp"

namespace ck::profiler {
namespace {

namespace element_wise = tensor_operation::element_wise;

/// Tensors of a lower rank get dimensions of length 1.
constexpr index_t kRank = 4;
/// So large that any input serves as a variance.
constexpr double kEpsilon = 4;
constexpr float kScale = 0.75;

struct Tensors {
    std::vector<TensorSpec> inputs;
    TensorSpec output;
};

/// The functor, on tensors of certain types.
struct Typed {
    ElementType type;
    std::function<std::vector<Instance>(const Tensors&)> instances;
};

template <class T, class... Others, class Functor>
Typed typed(Functor functor) {
    using DeviceOp =
        tensor_operation::device::DeviceElementwise<Tuple<T, Others...>, Tuple<T>, Functor, kRank>;
    const auto instances = [functor](const Tensors& tensors) {
        const TensorSpec& output = tensors.output;
        std::array<index_t, kRank> lengths{1, 1, 1, 1};
        std::array<index_t, kRank> output_strides{};
        std::array<std::array<index_t, kRank>, DeviceOp::NumInput> strides{};
        for (std::size_t i = 0; i < output.axes.size(); ++i) {
            lengths.at(i) = as_index(output.lengths[i]);
            output_strides.at(i) = as_index(output.strides[i]);
            for (std::size_t input = 0; input < strides.size(); ++input) {
                strides.at(input).at(i) = as_index(tensors.inputs[input].stride(output.axes[i]));
            }
        }
        return instances_of<DeviceOp>([=](DeviceOp& op, const Pointers& pointers) {
            std::array<const void*, DeviceOp::NumInput> inputs{};
            std::ranges::copy(pointers.inputs, inputs.begin());
            return op.MakeArgumentPointer(lengths, strides, {output_strides}, inputs,
                                          {pointers.outputs[0]}, functor);
        });
    };
    return {core::kElementType<T>, instances};
}

struct Elementwise {
    const char* name;
    const char* description;
    const char* layout;
    std::vector<Parameter> sizes;
    std::vector<Typed> types;
    Tensors (*tensors)(ElementType type, const Arguments& arguments);
    /// Of one element of each input.
    double (*formula)(const std::vector<double>& inputs);
    Constants constants{};
};

Problem problem_of(const Elementwise& op, const Arguments& arguments) {
    const Typed& chosen = op.types.at(arguments.at("type"));
    Tensors tensors = op.tensors(chosen.type, arguments);
    for (TensorSpec* tensor : {&tensors.inputs.front(), &tensors.output})
        tensor->spread(tensor->axes.rbegin()[1], arguments.at("gap"));
    const auto expected = [tensors, formula = op.formula](Inputs patterns, const Run& run) {
        std::vector<double> inputs(patterns.size());
        return run.map([&](const Extents& index) {
            for (std::size_t i = 0; i < inputs.size(); ++i) {
                inputs[i] = patterns[i].at(tensors.inputs[i].offset(index, tensors.output.axes));
            }
            return formula(inputs);
        });
    };
    constexpr double kFlopsToFindAnInput = 200;
    const auto count = static_cast<double>(tensors.inputs.size());
    return {.inputs = tensors.inputs,
            .outputs = {{.tensor = tensors.output,
                         .expected = expected,
                         .flops_to_check = kFlopsToFindAnInput * count}},
            .constants = op.constants,
            .flops = 0,
            .instances = std::bind_front(chosen.instances, tensors)};
}

Tensors matrix_and_row(ElementType type, const Arguments& arguments) {
    const Extents lengths{arguments.at("rows"), arguments.at("columns")};
    return {
        {packed_tensor("X", type, "rc", lengths), packed_tensor("Bias", type, "c", {lengths[1]})},
        packed_tensor("Y", type, "rc", lengths)};
}

TensorSpec images(const char* name, ElementType type, const std::string& axes,
                  const Arguments& arguments) {
    Extents lengths;
    for (const char axis : axes)
        lengths.push_back(arguments.at(axis == 'n' ? "n" : axis == 'c' ? "c" : "size"));
    return packed_tensor(name, type, axes, lengths);
}

Tensors to_channels_last(ElementType type, const Arguments& arguments) {
    return {{images("X", type, "nchw", arguments)}, images("Y", type, "nhwc", arguments)};
}

Tensors to_channels_first(ElementType type, const Arguments& arguments) {
    return {{images("X", type, "nhwc", arguments)}, images("Y", type, "nchw", arguments)};
}

Tensors batchnorm_tensors(ElementType type, const Arguments& arguments) {
    return {{images("X", type, "nhwc", arguments), images("Mean", ElementType::F32, "c", arguments),
             images("Variance", ElementType::F32, "c", arguments),
             images("Gamma", type, "c", arguments), images("Beta", type, "c", arguments)},
            images("Y", type, "nhwc", arguments)};
}

template <class T>
Typed batchnorm() {
    return typed<T, float, float, T, T>(element_wise::NormalizeInInfer{kEpsilon});
}

}  // namespace

std::vector<Op> elementwise_ops() {
    const element_wise::Add add;
    const element_wise::PassThrough pass;
    const element_wise::Scale scale(kScale);
    const std::vector copies{typed<float>(pass), typed<half_t>(pass), typed<bhalf_t>(pass),
                             typed<std::int8_t>(pass)};
    const auto copy = [](const std::vector<double>& x) { return x[0]; };
    const std::vector<Parameter> image_sizes{
        {"n", "Images", 16, 1}, {"c", "Channels", 64, 1}, {"size", "Height and width", 56, 1}};

    const Elementwise descriptions[] = {
        {"broadcast_add",
         "Y = X + a row",
         "rows",
         {{"rows", "Of X and Y", 1024, 1}, {"columns", "Of every tensor", 1024, 1}},
         {typed<float, float>(add), typed<half_t, half_t>(add), typed<bhalf_t, bhalf_t>(add)},
         matrix_and_row,
         [](const std::vector<double>& x) { return x[0] + x[1]; }},
        {"nchw_to_nhwc", "Moves the channels last", "nchw", image_sizes, copies, to_channels_last,
         copy},
        {"nhwc_to_nchw", "Moves the channels first", "nhwc", image_sizes, copies, to_channels_first,
         copy},
        {"permute_scale",
         "Y = 0.75 X, with the channels moved last",
         "nchw",
         image_sizes,
         {typed<float>(scale), typed<half_t>(scale), typed<bhalf_t>(scale)},
         to_channels_last,
         [](const std::vector<double>& x) { return kScale * x[0]; }},
        {"batchnorm_infer",
         "Y = (X - Mean) / sqrt(Variance + 4) Gamma + Beta, by channel",
         "nhwc",
         image_sizes,
         {batchnorm<float>(), batchnorm<half_t>(), batchnorm<bhalf_t>()},
         batchnorm_tensors,
         [](const std::vector<double>& x) {
             return ((x[0] - x[1]) / std::sqrt(x[2] + kEpsilon) * x[3]) + x[4];
         },
         {{"epsilon", kEpsilon}}},
    };
    std::vector<Op> ops;
    for (const Elementwise& op : descriptions) {
        std::vector<std::string> types;
        types.reserve(op.types.size());
        for (const Typed& each : op.types) types.emplace_back(core::facts_of(each.type).name);
        ops.push_back(op_with_shape(op.name, op.description, types, op.layout, op.sizes,
                                    std::bind_front(problem_of, op)));
        ops.back().parameters.push_back(gap_parameter("innermost run of X and Y"));
    }
    return ops;
}

}  // namespace ck::profiler
