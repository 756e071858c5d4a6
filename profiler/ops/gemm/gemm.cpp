#include "ops/gemm/gemm.hpp"

#include <numbers>

#include "common/text.hpp"
#include "problem/element.hpp"
#include "problem/product.hpp"

namespace ck::profiler {
namespace {

std::string stride_name(const TensorSpec& matrix) { return "stride-" + lower_case(matrix.name); }
std::string operand_name(std::size_t number) { return "D" + std::to_string(number); }

void lay_out_matrix(TensorSpec& matrix, bool is_row_major, const Arguments& arguments) {
    const std::size_t rank = matrix.axes.size();
    const std::size_t slow = is_row_major ? rank - 2 : rank - 1;
    const std::size_t fast = is_row_major ? rank - 1 : rank - 2;
    const auto stride = [&](const std::string& name, long_index_t packed) {
        const auto given = arguments.find(name);
        return given == arguments.end() || given->second < 0 ? packed : given->second;
    };
    matrix.strides.assign(rank, 1);
    matrix.strides[slow] = stride(stride_name(matrix), matrix.lengths[fast] + stride("gap", 0));
    for (std::size_t axis = rank - 2, inner = slow; axis-- > 0; inner = axis) {
        matrix.strides[axis] = to_index(
            stride("batch-" + stride_name(matrix), matrix.strides[inner] * matrix.lengths[inner]),
            "a batch stride of " + matrix.name);
    }
}

TensorSpec sized(const std::string& name, ElementType type, const std::string& axes,
                 const Shape& shape, const Arguments& arguments) {
    TensorSpec tensor{.name = name, .type = type, .axes = axes};
    double elements = 1;
    for (const char axis : axes) {
        tensor.lengths.push_back(
            arguments.at(std::ranges::find(shape.sizes, axis, &Size::axis)->parameter.name));
        elements *= static_cast<double>(tensor.lengths.back());
    }
    if (elements > 0x1p62) throw std::runtime_error(name + " would have more than 2^62 elements");
    return tensor;
}

void set_precisions(Gemm& g, const Signature& types) {
    g.a.precision = types.a_compute;
    g.b.precision = types.b_compute;
    if (types.a_compute == ElementType::F32) g.e.precision = types.a_compute;
    // Hopper's products of 8-bit floats keep about 14 bits.
    if (g.a.is_float8() && g.b.is_float8() && g.e.element_bytes() > 1)
        g.e.precision = ElementType::BF16;
}

/// Scales the random inputs so that results use the range of their type, and seldom leave it.
void set_deviations(Gemm& g, const Epilogue& epilogue, double depth) {
    constexpr double kWidestI8 = 73;      // Uniform over the whole range.
    constexpr double kNarrowestI8 = 0.6;  // -1, 0 and 1.
    constexpr double kI8Result = 40;
    const double sum = (g.e.type == ElementType::I8 ? kI8Result : 1) / epilogue.gain;
    const double product = sum / std::sqrt(depth);

    if (is_integer(g.a.type) && is_integer(g.b.type)) {
        const double fitting = std::clamp(std::sqrt(product), kNarrowestI8, kWidestI8);
        g.a.deviation = g.b.deviation = g.e.type == ElementType::I8 ? fitting : kWidestI8;
    } else if (g.a.is_narrow() && g.b.is_narrow()) {
        g.a.deviation = g.b.deviation = std::sqrt(product);
    } else if (g.b.is_narrow()) {
        g.b.deviation = is_integer(g.b.type) ? kWidestI8 : 1;
        g.a.deviation = product / g.b.deviation;
    } else {
        g.b.deviation = product;
    }
    for (std::size_t i = 0; i < g.ds.size(); ++i) {
        // The only columns are scales, which bring sums of i8 back to order 1.
        const bool is_scale = epilogue.operands[i] == Operand::Column;
        g.ds[i].deviation = is_scale ? product / (g.a.deviation * g.b.deviation) : sum / 2;
        if (epilogue.operands[i] == Operand::Scales) g.ds[i].deviation = epilogue.gain;
    }
}

GeluForm gelu_form(const Arguments& arguments) {
    return arguments.contains("gelu") ? static_cast<GeluForm>(arguments.at("gelu"))
                                      : GeluForm::Tanh;
}

Gemm read_gemm(const GemmOp& op, const Signature& types, const Arguments& arguments) {
    const Shape& shape = op.shape;
    Gemm gemm{.arguments = arguments,
              .a = sized("A", types.a, shape.a, shape, arguments),
              .b = sized("B", types.b, shape.b, shape, arguments),
              .ds = {},
              .e = sized(op.output, types.e, shape.e, shape, arguments),
              .steps = op.epilogue.steps.at(static_cast<std::size_t>(gelu_form(arguments)))};
    for (const Operand operand : op.epilogue.operands) {
        TensorSpec d = sized(operand_name(gemm.ds.size()), types.d, shape.e, shape, arguments);
        if (shape.takes_strides) lay_out_matrix(d, operand != Operand::Column, arguments);
        gemm.ds.push_back(std::move(d));
    }
    shape.lay_out(gemm);
    for (const TensorSpec* tensor : {&gemm.a, &gemm.b, &gemm.e}) {
        to_index(std::ranges::max(tensor->strides), "a stride of " + tensor->name);
    }
    return gemm;
}

Output product_output(const Gemm& gemm, const Epilogue& epilogue, const Sums& sums) {
    const auto expected = [sums, ds = gemm.ds, formula = epilogue.formula,
                           form = gelu_form(gemm.arguments)](Inputs inputs, const Run& run) {
        return run.map([&](const Extents& index) {
            const auto d = [&](std::size_t i) {
                return i < ds.size() ? inputs[2 + i].at(ds[i].offset(index)) : 0;
            };
            return formula(
                {sums.at(inputs[0], inputs[1], index), d(0), d(1), d(2), d(3), d(4), form});
        });
    };
    return {.tensor = gemm.e, .expected = expected, .flops_to_check = 2 * sums.depth};
}

std::vector<Instance> instances_for(const std::shared_ptr<const Gemm>& gemm,
                                    std::vector<Offer> offers) {
    std::vector<Instance> instances;
    for (Offer& offer : offers) {
        const std::shared_ptr<BaseOperator> op = std::move(offer.op);
        const auto make_argument = [op, gemm,
                                    make = offer.make_argument](const Pointers& pointers) {
            return make(*op, *gemm, pointers);
        };
        instances.push_back({op, std::move(offer.invoker), make_argument});
    }
    return instances;
}

Problem make_problem(const GemmOp& op, const Arguments& arguments) {
    const Signature& signature = op.signatures.at(arguments.at("type"));
    Gemm gemm = read_gemm(op, signature, arguments);
    const Product product(gemm.a, gemm.b, gemm.e.axes);
    Problem problem = product_problem(
        gemm, signature, op.epilogue,
        {static_cast<double>(product.depth()), std::bind_front(&Product::at, product)});
    if (op.extend != nullptr) op.extend(gemm, problem);
    return problem;
}

std::vector<Parameter> stride_parameters(const GemmOp& op) {
    std::vector<Parameter> parameters;
    const auto add = [&](const std::string& matrix, index_t initial) {
        parameters.push_back({.name = "stride-" + lower_case(matrix),
                              .help = "In elements; negative means packed",
                              .initial = initial,
                              .minimum = std::numeric_limits<index_t>::min()});
    };
    add("A", -1);
    add("B", -1);
    const std::vector<Operand>& operands = op.epilogue.operands;
    for (std::size_t i = 0; i < operands.size(); ++i)
        add(operand_name(i), operands[i] == Operand::Matrix ? -1 : 0);
    add(op.output, -1);
    return parameters;
}

}  // namespace

double Terms::fast_gelu(double x) const {
    if (gelu_form == GeluForm::Sigmoid) return x / (1 + std::exp(-1.702 * x));
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + (0.044715 * x * x * x));
    return x * (1 + std::tanh(inner)) / 2;
}

index_t to_index(long_index_t value, const std::string& what) {
    if (value <= std::numeric_limits<index_t>::max()) return static_cast<index_t>(value);
    throw std::runtime_error(what + " would be " + std::to_string(value) +
                             ", but the interface takes at most 2147483647");
}

index_t leading_stride(const TensorSpec& matrix) {
    const auto last = matrix.strides.rbegin();
    return to_index(last[0] == 1 ? last[1] : last[0]);
}

void lay_out_matrices(Gemm& g) {
    lay_out_matrix(g.a, a_is_row_major(g.arguments), g.arguments);
    lay_out_matrix(g.b, b_is_row_major(g.arguments), g.arguments);
    lay_out_matrix(g.e, true, g.arguments);
    if (g.e.element_count() > g.n() && g.stride_e() < g.n()) {
        throw std::runtime_error(stride_name(g.e) + " is " + std::to_string(g.stride_e()) +
                                 ", so the output's rows of " + std::to_string(g.n()) +
                                 " would overlap: give at least that, or -1");
    }
}

Parameter type_choice(const Signatures& signatures, const std::string& initial) {
    std::vector<std::string> words(signatures.size());
    std::ranges::transform(signatures, words.begin(), &Signature::word);
    return choice("type", "Type of every tensor, or of A, B and the output", words, initial);
}

Parameter k_parts_parameter() {
    return {.name = "k-parts",
            .help = "Into how many parts to suggest splitting each sum",
            .initial = 1,
            .minimum = 1};
}

Problem product_problem(Gemm& gemm, const Signature& signature, const Epilogue& epilogue,
                        const Sums& sums) {
    set_precisions(gemm, signature);
    set_deviations(gemm, epilogue, sums.depth);
    // An op with layouts of its own has none in its interface, so any factory serves.
    const auto factory =
        signature.factories[gemm.arguments.at("layout") % signature.factories.size()];
    Problem problem{
        .inputs = {gemm.a, gemm.b},
        .outputs = {product_output(gemm, epilogue, sums)},
        .constants = {},
        .flops = 2 * sums.depth * static_cast<double>(gemm.e.element_count()),
        .instances = [shared = std::make_shared<const Gemm>(gemm),
                      factory] { return instances_for(shared, factory()); },
    };
    problem.inputs.insert(problem.inputs.end(), gemm.ds.begin(), gemm.ds.end());
    return problem;
}

Size size(char axis, const char* name, const char* help, index_t initial) {
    return {axis, {.name = name, .help = help, .initial = initial, .minimum = 1}};
}

Shape matrices(std::vector<Size> batch) {
    std::string axes;
    for (const Size& each : batch) axes += each.axis;
    const index_t initial = batch.empty() ? 1024 : 256;
    batch.push_back(size('m', "m", "Rows of A and of the output", initial));
    batch.push_back(size('n', "n", "Columns of B and of the output", initial));
    batch.push_back(size('k', "k", "Columns of A and rows of B", initial));
    return {.sizes = std::move(batch), .a = axes + "mk", .b = axes + "kn", .e = axes + "mn"};
}

Op make_op(const GemmOp& description) {
    const Shape& shape = description.shape;
    std::vector<std::string> layouts{"rr", "rc", "cr", "cc"};
    layouts.insert(layouts.end(), shape.more_layouts.begin(), shape.more_layouts.end());

    Op op{.name = description.name,
          .description = description.description,
          .parameters = {type_choice(description.signatures, description.initial_type),
                         choice("layout", "A and B, row-major or column-major", layouts,
                                description.initial_layout)},
          .positional_forms = {},
          .shape = {},
          .make_problem = std::bind_front(make_problem, description)};
    op.add(run_parameters());
    for (const Size& each : shape.sizes) {
        op.add({each.parameter});
        op.shape.push_back(each.parameter.name);
    }
    if (shape.takes_strides) op.add(stride_parameters(description));

    if (description.positional != Positional::None)
        op.positional_forms.push_back(op.form_through(op.parameters.back().name));
    if (description.positional == Positional::ToIterations) {
        op.add(effort_parameters(1, 10));
        op.positional_forms.push_back(op.form_through("iterations"));
    } else {
        op.add(effort_parameters());
    }
    if (description.epilogue.has_gelu)
        op.add({choice("gelu", "Form of FastGelu", {"tanh", "sigmoid"}, "tanh")});
    if (shape.takes_strides) op.add({gap_parameter("packed row or column")});
    op.add(description.options);
    if (description.amend != nullptr) description.amend(description, op);
    return op;
}

}  // namespace ck::profiler
