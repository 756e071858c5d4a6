// Ops of DevicePoolFwd, on square images and cubic volumes with the channels last.
#include "ck/library/tensor_operation_instance/gpu/pool3d_fwd.hpp"
#include "ops/map/maps.hpp"
#include "problem/rows.hpp"

namespace ck::profiler {
namespace {

using List = std::vector<index_t>;

struct Pooling {
    TensorSpec x;
    TensorSpec y;
    index_t window;
    index_t stride;
    index_t padding;

    /// How many spatial dimensions there are.
    int rank() const { return static_cast<int>(x.axes.size()) - 2; }
    long_index_t taps() const { return static_cast<long_index_t>(std::pow(window, rank())); }

    /// One for each axis of x.
    std::vector<core::Window::Axis> axes() const {
        std::vector<core::Window::Axis> all;
        for (const char name : x.axes) {
            auto& axis = all.emplace_back();
            axis.x_length = x.length(name);
            axis.x_stride = x.stride(name);
            if (name == 'n' || name == 'c') continue;
            axis.taps = window;
            axis.step = stride;
            axis.left_pad = padding;
        }
        return all;
    }
};

/// An image is a volume of depth 1.
template <class T, ReduceTensorOp kOp, bool kIndexed>
std::vector<Instance> pooling_instances(const Pooling& pooling) {
    using Layout = tensor_layout::convolution::NDHWC;
    using DeviceOp = tensor_operation::device::DevicePoolFwd<5, 3, T, T, std::int32_t, Layout,
                                                             Layout, kOp, kIndexed>;
    const auto lengths = [&](const TensorSpec& tensor) {
        const auto of = [&](char axis) { return as_index(tensor.length(axis)); };
        return List{of('n'), of('c'), pooling.rank() == 3 ? of('d') : 1, of('h'), of('w')};
    };
    const auto strides = [](const TensorSpec& tensor) {
        List list;
        for (const char axis : std::string_view("ncdhw"))
            list.push_back(as_index(tensor.stride(axis)));
        return list;
    };
    const auto spatial = [&](index_t value, index_t of_an_image) {
        return List{pooling.rank() == 3 ? value : of_an_image, value, value};
    };
    return instances_of<DeviceOp>(
        [x_lengths = lengths(pooling.x), y_lengths = lengths(pooling.y),
         x_strides = strides(pooling.x), y_strides = strides(pooling.y),
         window = spatial(pooling.window, 1), steps = spatial(pooling.stride, 1),
         pads = spatial(pooling.padding, 0)](DeviceOp& op, const Pointers& p) {
            return op.MakeArgumentPointer(p.inputs[0], p.outputs[0],
                                          kIndexed ? p.outputs[1] : nullptr, x_lengths, window,
                                          y_lengths, x_strides, y_strides, y_strides, steps,
                                          {1, 1, 1}, pads, pads, {2, 3, 4});
        });
}

Pooling pooling_of(int rank, ElementType type, const Arguments& arguments) {
    const index_t size = arguments.at("size");
    const index_t window = arguments.at("window");
    const index_t padding = (window - 1) / 2;
    const long_index_t spare = size + (2L * padding) - window;
    if (spare < 0)
        throw std::runtime_error("window is " + std::to_string(window) +
                                 ", which is more than the padded size");
    const auto tensor = [&](const char* name, long_index_t side) {
        Extents lengths(rank + 2, side);
        lengths.front() = arguments.at("n");
        lengths.back() = arguments.at("c");
        TensorSpec images = packed_tensor(name, type, rank == 2 ? "nhwc" : "ndhwc", lengths);
        images.spread('w', arguments.at("gap"));
        return images;
    };
    const index_t stride = arguments.at("stride");
    return {tensor("X", size), tensor("Y", (spare / stride) + 1), window, stride, padding};
}

/// `Ts` are the types in the order of the op's words.
template <ReduceTensorOp kOp, bool kIndexed, class... Ts>
Problem problem_of(int rank, const Arguments& arguments) {
    const index_t type = arguments.at("type");
    const Pooling pooling =
        pooling_of(rank, std::array{core::kElementType<Ts>...}.at(type), arguments);
    const auto taps = static_cast<double>(pooling.taps());
    const auto output = [&](const TensorSpec& tensor, double Folded::* part) {
        constexpr double kFlopsToFindATap = 200;
        const auto expected = [part, axes = pooling.axes()](Inputs inputs, const Run& run) {
            return run.map([&](const Extents& index) {
                return pooled(inputs[0], axes, index, kOp == ReduceTensorOp::AVG).*part;
            });
        };
        return Output{tensor, expected, kFlopsToFindATap * taps};
    };
    Problem problem{.inputs = {pooling.x},
                    .outputs = {output(pooling.y, &Folded::value)},
                    .constants = {{"window", Extents(rank, pooling.window)},
                                  {"stride", Extents(rank, pooling.stride)},
                                  {"padding", Extents(rank, pooling.padding)}},
                    .flops = 0,
                    .instances = std::bind_front(
                        std::array{pooling_instances<Ts, kOp, kIndexed>...}.at(type), pooling)};
    if (kIndexed) {
        TensorSpec indices = pooling.y;
        indices.name = "Indices";
        indices.type = ElementType::I32;
        problem.outputs.push_back(output(indices, &Folded::position));
    }
    return problem;
}

template <ReduceTensorOp kOp, bool kIndexed = false>
Op pooling_op(const std::string& name, const std::string& description, int rank) {
    Op op = op_with_shape(
        name, description, {"f32", "f16", "bf16", "i8", "f8"}, rank == 2 ? "nhwc" : "ndhwc",
        {{"n", "Inputs in the batch", 16, 1},
         {"c", "Channels", 64, 1},
         {"size", "Of each spatial dimension", rank == 2 ? 56 : 16, 1},
         {"window", "Its length. The padding is (window - 1) / 2", 3, 1},
         {"stride", "Between windows", 2, 1}},
        std::bind_front(problem_of<kOp, kIndexed, float, half_t, bhalf_t, std::int8_t, f8_t>,
                        rank));
    op.parameters.push_back(gap_parameter("pixel"));
    return op;
}

}  // namespace

std::vector<Op> pooling_ops() {
    using enum ReduceTensorOp;
    std::vector<Op> ops;
    for (const int rank : {2, 3}) {
        const std::string pool = "_pool" + std::to_string(rank) + "d";
        ops.push_back(pooling_op<MAX>("max" + pool, "The maximum of each window", rank));
        ops.push_back(pooling_op<MAX, true>("max" + pool + "_indices",
                                            "The maximum of each window, and its offset", rank));
        ops.push_back(
            pooling_op<AVG>("avg" + pool, "The mean of each window, with its padding", rank));
    }
    return ops;
}

}  // namespace ck::profiler
