#include "ops/convolution/convolution.hpp"

#include <sstream>

namespace ck::profiler {
namespace {

struct SpatialList {
    const char* name;
    const char* help;
    long_index_t SpatialAxis::* member;
    long_index_t minimum;
    long_index_t (*initial)(const SpatialAxis& so_far);
};

/// In the order of CK's positional form.
constexpr std::array<SpatialList, 6> kSpatialLists{{
    {"filter", "The filter's lengths; 3 by default", &SpatialAxis::filter, 1,
     [](const SpatialAxis&) { return 3L; }},
    {"input", "The input's lengths; 28 by default", &SpatialAxis::input, 1,
     [](const SpatialAxis&) { return 28L; }},
    {"stride", "Between windows; 1 by default", &SpatialAxis::stride, 1,
     [](const SpatialAxis&) { return 1L; }},
    {"dilation", "Between taps; 1 by default", &SpatialAxis::dilation, 1,
     [](const SpatialAxis&) { return 1L; }},
    {"left-pad", "Zeros before the input; half the dilated filter by default",
     &SpatialAxis::left_pad, 0,
     [](const SpatialAxis& axis) { return axis.dilation * (axis.filter / 2); }},
    {"right-pad", "Zeros after the input; as many as before it by default", &SpatialAxis::right_pad,
     0, [](const SpatialAxis& axis) { return axis.left_pad; }},
}};

/// The axes of x and y and of w, from the slowest to the fastest. `*` stands for the spatial ones,
/// and y has k for c.
struct Layout {
    std::string image;
    std::string weights;
};

/// Whatever the layout, indices come in the order of `ng`.
const std::map<std::string, Layout> kLayouts{{"ng", {"n*gc", "gk*c"}},
                                             {"gn", {"gn*c", "gk*c"}},
                                             {"ngc", {"ngc*", "gk*c"}},
                                             {"gnc", {"gnc*", "gkc*"}}};

/// In the order of CK's codes.
std::vector<std::string> layout_words(Direction direction) {
    if (direction == Direction::BackwardWeight) return {"gnc", "gn", "ng", "ngc"};
    return {"gn", "ng", "ngc", "gnc"};
}

/// Makes x, w and y.
class Tensors {
  public:
    Tensors(const Arguments& arguments, const SpatialAxes& spatial, const std::string& layout)
        : rank_(spatial.size()),
          layout_(kLayouts.at(layout)),
          gap_(arguments.at("gap")),
          lengths_{{'g', arguments.at("groups")},
                   {'n', arguments.at("n")},
                   {'k', arguments.at("k")},
                   {'c', arguments.at("c")}} {
        std::size_t letter = kInputAxes.size() - rank_;
        for (const SpatialAxis& axis : spatial) {
            lengths_[kInputAxes[letter]] = axis.input;
            lengths_[kFilterAxes[letter]] = axis.filter;
            lengths_[kOutputAxes[letter++]] = axis.output();
        }
    }

    TensorSpec x(ElementType type) const { return make("X", type, &Layout::image, kInputAxes); }
    TensorSpec w(ElementType type) const { return make("W", type, &Layout::weights, kFilterAxes); }
    TensorSpec y(ElementType type) const {
        return make("Y", type, &Layout::image, kOutputAxes, 'k');
    }

  private:
    TensorSpec make(const char* name, ElementType type, std::string Layout::* order,
                    std::string_view spatial, char channel = 'c') const {
        const auto letters = [&](std::string text) {
            std::ranges::replace(text, 'c', channel);
            return text.replace(text.find('*'), 1, spatial.substr(spatial.size() - rank_));
        };
        const std::string axes = letters(kLayouts.at("ng").*order);
        Extents lengths;
        for (const char axis : axes) lengths.push_back(lengths_.at(axis));
        TensorSpec tensor = packed_tensor(name, type, axes, lengths);
        tensor.pack(letters(layout_.*order));
        if (order == &Layout::image)
            tensor.spread(layout_.image.ends_with('c') ? spatial.back() : channel, gap_);
        return tensor;
    }

    std::size_t rank_;
    Layout layout_;
    long_index_t gap_;
    std::map<char, long_index_t> lengths_;
};

Gemm read_tensors(const ConvolutionOp& op, const Signature& types, const Arguments& arguments,
                  const SpatialAxes& spatial) {
    const Tensors make(arguments, spatial, layout_words(op.direction).at(arguments.at("layout")));
    const bool is_forward = op.direction == Direction::Forward;
    const bool makes_weights = op.direction == Direction::BackwardWeight;
    const auto result = is_forward ? &Tensors::y : makes_weights ? &Tensors::w : &Tensors::x;
    Gemm gemm{.arguments = arguments,
              .a = is_forward ? make.x(types.a) : make.y(types.a),
              .b = makes_weights ? make.x(types.b) : make.w(types.b),
              .ds = {},
              .e = (make.*result)(types.e),
              .steps = op.epilogue.steps.front()};
    for (const Operand operand : op.epilogue.operands) {
        TensorSpec d = (make.*result)(operand == Operand::Scales ? ElementType::F32 : types.d);
        d.name = "D" + std::to_string(gemm.ds.size());
        if (operand != Operand::Matrix) d.pack(std::string{'g', d.axes.back()});
        gemm.ds.push_back(std::move(d));
    }
    return gemm;
}

std::string five_lines(const std::string& ending, const Figures& best) {
    std::ostringstream text;
    text << "Best configuration parameters:\nname: " << best.name
         << "\navg_time: " << best.milliseconds << "\ntflops: " << best.tflops
         << "\nGB/s: " << best.gb_per_second << ending;
    return text.str();
}

Problem grouped_problem(const ConvolutionOp& op, const Arguments& arguments) {
    const Signature& signature = op.signatures.at(arguments.at("type"));
    const SpatialAxes spatial = spatial_axes(arguments);
    Gemm gemm = read_tensors(op, signature, arguments, spatial);

    // As in CK, a tap that falls on the padding counts.
    double products = 1;
    for (const char* size : {"groups", "n", "k", "c"}) products *= arguments.at(size);
    for (const SpatialAxis& axis : spatial)
        products *= static_cast<double>(axis.output()) * static_cast<double>(axis.filter);
    const Correlation correlation(gemm.a, gemm.b, gemm.e.axes, spatial);
    Problem problem = product_problem(gemm, signature, op.epilogue,
                                      {products / static_cast<double>(gemm.e.element_count()),
                                       std::bind_front(&Correlation::at, correlation)});

    constexpr double kFlopsToFindTheTaps = 2000;
    problem.outputs.front().flops_to_check += kFlopsToFindTheTaps;
    if (op.extend != nullptr) op.extend(gemm, problem);
    for (const SpatialList& list : kSpatialLists) {
        std::string name = list.name;
        std::ranges::replace(name, '-', '_');
        Extents values(spatial.size());
        std::ranges::transform(spatial, values.begin(), list.member);
        problem.constants[name] = values;
    }
    problem.summary = std::bind_front(
        five_lines,
        arguments.contains("k-parts") ? ", SplitK " + std::to_string(arguments.at("k-parts")) : "");
    return problem;
}

Problem square_problem(const ConvolutionOp& op, Arguments arguments) {
    const index_t groups = arguments.at("groups");
    for (const std::string channels : {"c", "k"}) {
        if (arguments.at(channels) % groups != 0) {
            throw std::runtime_error(channels + " is " + std::to_string(arguments.at(channels)) +
                                     ", but must be a multiple of the " + std::to_string(groups) +
                                     " groups");
        }
        arguments[channels] /= groups;
    }
    arguments["rank"] = 2;
    arguments.lists["input"].assign(1, arguments.at("size"));
    for (const char* list : {"filter", "stride"})
        arguments.lists[list].assign(1, arguments.at(list));
    return grouped_problem(op, arguments);
}

/// Its parameters start with those of CK's positional form, up to the shape.
Op op_for(const std::string& prefix, const ConvolutionOp& description,
          const std::vector<Parameter>& sizes) {
    Op op{.name = prefix + description.name,
          .description = description.description,
          .parameters = {type_choice(description.signatures, description.initial_type),
                         choice("layout", "The slowest axes of x and y",
                                layout_words(description.direction), "ng")},
          .positional_forms = {},
          .shape = {},
          .make_problem = {}};
    if (description.direction == Direction::Forward)
        op.add({choice("index", "The type of the lengths and strides", {"int", "long"}, "int")});
    op.add(run_parameters());
    op.add(sizes);
    if (description.direction == Direction::BackwardWeight) op.add({k_parts_parameter()});
    op.add(effort_parameters());
    op.add({gap_parameter("pixel of x and y, or each plane if the channels come first")});
    for (const Parameter& size : sizes) op.shape.push_back(size.name);
    return op;
}

}  // namespace

SpatialAxes spatial_axes(const Arguments& arguments) {
    SpatialAxes axes(arguments.at("rank"));
    for (const SpatialList& list : kSpatialLists) {
        const Extents values = arguments.whole_numbers(list.name);
        if (values.size() > 1 && values.size() != axes.size()) {
            throw std::runtime_error(list.name + (" has " + std::to_string(values.size())) +
                                     " values, but rank is " + std::to_string(axes.size()));
        }
        for (std::size_t i = 0; i < axes.size(); ++i) {
            const long_index_t value =
                values.empty() ? list.initial(axes[i]) : values[i % values.size()];
            if (value < list.minimum) {
                throw std::runtime_error(list.name + (" holds " + std::to_string(value)) +
                                         ", but takes at least " + std::to_string(list.minimum));
            }
            axes[i].*list.member = to_index(value, list.name);
        }
    }
    for (const SpatialAxis& axis : axes) {
        if (axis.play() < 0) {
            throw std::runtime_error("the dilated filter is longer than the padded input by " +
                                     std::to_string(-axis.play()));
        }
    }
    return axes;
}

Op grouped_op(const ConvolutionOp& description) {
    Op op = op_for("grouped_conv_", description,
                   {{"rank", "Spatial dimensions. A list has a value for each, or one for all", 2,
                     1, kInputAxes.size()},
                    {"groups", "Of channels", 1, 1},
                    {"n", "Inputs in the batch", 16, 1},
                    {"k", "Channels of y in one group", 64, 1},
                    {"c", "Channels of x in one group", 64, 1}});
    op.make_problem = std::bind_front(grouped_problem, description);
    for (const SpatialList& list : kSpatialLists) {
        op.lists.push_back({list.name, list.help});
        op.shape.emplace_back(list.name);
    }
    Form& form = op.positional_forms.emplace_back(op.form_through("time", op.shape));
    if (description.direction == Direction::BackwardWeight) form.emplace_back("k-parts");
    return op;
}

Op square_op(const ConvolutionOp& description) {
    Op op = op_for("conv2d_", description,
                   {{"n", "Images in the batch", 16, 1},
                    {"c", "Channels of x, in all groups", 64, 1},
                    {"size", "The height and width of x", 28, 1},
                    {"k", "Channels of y, in all groups", 64, 1},
                    {"filter", "Its height and width. The padding is filter / 2", 3, 1},
                    {"stride", "Between windows", 1, 1},
                    {"groups", "Of channels", 1, 1}});
    op.make_problem = std::bind_front(square_problem, description);
    return op;
}

}  // namespace ck::profiler
