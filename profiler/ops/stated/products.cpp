// The problems that are sums of products: the matmul, its family, and the convolution.
#include "ops/stated/stage.hpp"
#include "problem/correlation.hpp"
#include "problem/element.hpp"
#include "problem/product.hpp"

namespace ck::profiler {
namespace {

using core::Convolution;
using core::Matmul;
using core::MatmulTypes;
using enum core::ElementType;

/// Of the host, for each product of a sum that it checks.
constexpr double kFlopsForAProduct = 2;

/// By how much the steps scale a sum.
double gain_of(const core::Epilogue& epilogue) {
    double gain = 1;
    for (const core::Step& step : std::span(epilogue.steps, epilogue.count)) {
        if (step.kind == core::StepKind::Scale) gain *= std::abs(step.p);
        if (step.kind == core::StepKind::Divide) gain /= std::abs(step.p);
    }
    return std::isnormal(gain) ? gain : 1;
}

/// A, B and E, with their types and with values whose results use the range of E's.
struct Factors {
    Factors(const MatmulTypes& types, const core::Epilogue& epilogue, double sum_depth)
        : a{.name = "A", .type = types.a, .precision = types.compute_a},
          b{.name = "B", .type = types.b, .precision = types.compute_b},
          e{.name = "E", .type = types.e},
          depth(sum_depth) {
        const double root_depth = std::sqrt(std::max(depth, 1.0));
        const double product = (e.type == I8 ? 40 : 1) / gain_of(epilogue) / root_depth;
        const auto fitting = [&](const TensorSpec& factor, double wanted) {
            if (!is_integer(factor.type)) return std::clamp(wanted, 0x1p-8, 16.0);
            return std::clamp(wanted, e.type == I8 ? 0.6 : 4, 73.0);
        };
        a.deviation = fitting(a, std::sqrt(product));
        b.deviation = fitting(b, product / a.deviation);
        a.deviation = fitting(a, product / b.deviation);
        sum = a.deviation * b.deviation * root_depth;

        if (e.type == F64 && (a.coarsest_type() != F64 || b.coarsest_type() != F64))
            e.precision = F32;
        sum_error =
            is_integer(a.type) && is_integer(b.type) ? 0 : 10 * noise_of(e.coarsest_type()) * sum;
        if (a.is_float8() && b.is_float8()) {  // Hopper's products keep about 14 bits.
            sum_error = 0x1p-11 * sum;
            if (e.element_bytes() > 1 || is_integer(e.type)) e.precision = BF16;
        }
    }

    /// `source(d, tensor)` gives D number d its axes, and stages it.
    Steps steps(const MatmulTypes& types, const core::Epilogue& epilogue,
                const std::function<Source(int, TensorSpec)>& source) const {
        return {epilogue, noise_of(e.coarsest_type()),
                [&](int d) { return source(d, typed("D" + std::to_string(d), types.ds[d])); }};
    }

    TensorSpec a;
    TensorSpec b;
    TensorSpec e;
    double depth;
    /// The size of a usual sum, and its error.
    double sum = 0;
    double sum_error = 0;
};

using Sum = std::function<double(Inputs, const Extents&)>;

/// An output before it is staged.
struct Finished {
    TensorSpec tensor;
    Formula formula;
    Check check;
};

/// E = steps(sum), whose operations are added to the problem's.
Finished finish(Stage& stage, const Factors& factors, const Sum& sum, const Steps& steps) {
    stage.problem.flops += 2 * factors.depth * static_cast<double>(factors.e.element_count());
    const auto formula = [=](Inputs inputs, const Extents& index) {
        const double exact = factors.depth == 0 ? 0 : sum(inputs, index);
        return steps.apply({exact, factors.sum_error}, inputs, index, factors.e.axes);
    };
    return {factors.e, formula, {kFlopsForAProduct * factors.depth, steps.magnitude(factors.sum)}};
}

void add_output(Stage& stage, const Finished& finished, void* const& address) {
    stage.add_output(finished.tensor, address, finished.formula, finished.check);
}

Sum sum_of(const Source& a, const Source& b, const TensorSpec& e) {
    return [product = Product(a.tensor, b.tensor, e.axes), a = a.ordinal, b = b.ordinal](
               Inputs inputs, const Extents& index) {
        return product.at(inputs[a], inputs[b], index);
    };
}

/// `axes` name the matrix's rows and columns.
template <class Pointer>
TensorSpec with_axes(TensorSpec tensor, const Matmul& problem, const core::Matrix<Pointer>& matrix,
                     std::string_view axes) {
    const auto length = [&](char axis) {
        return axis == 'm' ? problem.m : axis == 'n' ? problem.n : problem.k;
    };
    extend(tensor, 'g', problem.batch.outer, matrix.batch_stride.outer);
    extend(tensor, 'h', problem.batch.inner, matrix.batch_stride.inner);
    extend(tensor, axes[0], length(axes[0]), matrix.row_stride);
    extend(tensor, axes[1], length(axes[1]), matrix.column_stride);
    return tensor;
}

Factors factors_of(const Matmul& problem, const MatmulTypes& types, double depth) {
    Factors factors(types, problem.epilogue, depth);
    factors.a = with_axes(factors.a, problem, problem.a, "mk");
    factors.b = with_axes(factors.b, problem, problem.b, "kn");
    factors.e = with_axes(factors.e, problem, problem.e, "mn");
    return factors;
}

/// Stages all but E. `types` may differ from the problem's in E's.
Finished product_of(Stage& stage, Matmul& problem, const MatmulTypes& types) {
    const Factors factors = factors_of(problem, types, static_cast<double>(problem.k));
    const Source a = stage.add_input(factors.a, problem.a.data);
    const Source b = stage.add_input(factors.b, problem.b.data);
    const Steps steps =
        factors.steps(types, problem.epilogue, [&](int d, const TensorSpec& tensor) {
            return stage.add_input(with_axes(tensor, problem, problem.ds[d], "mn"),
                                   problem.ds[d].data);
        });
    return finish(stage, factors, sum_of(a, b, factors.e), steps);
}

/// `index` need not have a place for the column.
std::vector<Value> row_of(const Finished& matrix, Inputs inputs, Extents index) {
    index.resize(matrix.tensor.axes.size());
    std::vector<Value> row;
    for (index.back() = 0; index.back() < matrix.tensor.lengths.back(); ++index.back()) {
        row.push_back(matrix.formula(inputs, index));
    }
    return row;
}

/// A convolution's factor, as it is multiplied.
struct ConvolutionFactor {
    Source source;
    Steps prologue;
    ElementType rounding;

    double at(Inputs inputs, long_index_t offset) const {
        const double value = inputs[source.ordinal].at(offset);
        if (prologue.is_empty()) return value;
        const double changed = static_cast<float>(prologue.apply_at(value, inputs, offset));
        return rounded(rounding, {&changed, 1}).front();
    }
};

ConvolutionFactor factor_of(Stage& stage, TensorSpec tensor, const void* const& address,
                            const Convolution::Prologue& prologue) {
    const ElementType rounding = tensor.coarsest_type();
    if (prologue.steps.count > 0) tensor.precision = Other;
    const Source source = stage.add_input(tensor, address);
    const Steps steps(prologue.steps, 0, [&](int operand) {
        tensor.name = source.tensor.name + std::to_string(operand + 1);
        return stage.add_input(tensor, prologue.operands[operand]);
    });
    return {source, steps, rounding};
}

}  // namespace

void add_tensors(Stage& stage, Matmul& problem) {
    add_output(stage, product_of(stage, problem, problem.types), problem.e.data);
}

void add_tensors(Stage& stage, core::GroupedMatmul& problem) {
    for (Matmul& group : problem.groups) {
        if (group.m == 0 || group.n == 0) continue;
        Finished e = product_of(stage, group, group.types);
        e.tensor.name += " of group " + std::to_string(&group - problem.groups.data());
        add_output(stage, e, group.e.data);
    }
}

void add_tensors(Stage& stage, core::ComplexMatmul& problem) {
    Matmul& real = problem.real;
    Factors factors = factors_of(real, real.types, 2 * static_cast<double>(real.k));
    const std::array a{stage.add_input(factors.a, real.a.data),
                       stage.add_input(factors.a, problem.a_imaginary)};
    const std::array b{stage.add_input(factors.b, real.b.data),
                       stage.add_input(factors.b, problem.b_imaginary)};
    const Steps steps(real.epilogue, noise_of(factors.e.coarsest_type()));
    for (const int part : {0, 1}) {
        const Sum sum = [part, first = sum_of(a[0], b[part], factors.e),
                         second = sum_of(a[1], b[1 - part], factors.e)](Inputs inputs,
                                                                        const Extents& index) {
            return first(inputs, index) + (part == 0 ? -1 : 1) * second(inputs, index);
        };
        factors.e.name = part == 0 ? "real E" : "imaginary E";
        add_output(stage, finish(stage, factors, sum, steps),
                   part == 0 ? real.e.data : problem.e_imaginary);
    }
}

void add_tensors(Stage& stage, core::ReducingMatmul& problem) {
    const Finished e = product_of(stage, problem.matmul, problem.matmul.types);
    add_output(stage, e, problem.matmul.e.data);

    const auto columns = static_cast<double>(problem.matmul.n);
    TensorSpec tensor{.name = "", .type = F32, .axes = "ghm"};
    tensor.lengths.assign(e.tensor.lengths.begin(), e.tensor.lengths.end() - 1);
    tensor.pack(tensor.axes);
    // Now and then an element of E is rightly rounded the other way.
    tensor.precision = is_integer(e.tensor.type) ? BF16
                       : e.tensor.type == F64    ? F32
                                                 : e.tensor.coarsest_type();
    const auto add = [&](const char* name, void* const& address, int power, double divisor) {
        const auto formula = [=](Inputs inputs, const Extents& index) {
            const std::vector<double> row = exact_values(row_of(e, inputs, index));
            double sum = 0;
            for (const double x : rounded(e.tensor.type, row)) sum += std::pow(x, power);
            return Value{sum / divisor};
        };
        tensor.name = name;
        stage.add_output(
            tensor, address, formula,
            {columns * (e.check.flops + 500),
             std::pow(e.check.magnitude, power) * std::sqrt(columns) / std::abs(divisor)});
    };
    add("sums", problem.sums, 1, problem.sum_divisor);
    add("squares", problem.squares, 2, problem.square_divisor);
}

void add_tensors(Stage& stage, core::NormalizingMatmul& problem) {
    Matmul& matmul = problem.matmul;
    MatmulTypes types = matmul.types;
    types.e = F32;
    const Finished x = product_of(stage, matmul, types);
    const auto weights = [&](const char* name, ElementType type, const void* const& address) {
        return stage.add_input({name, type, "n", {matmul.n}, {1}}, address);
    };
    const Source gamma = weights("gamma", problem.gamma_type, problem.gamma);
    const Source beta = weights("beta", problem.beta_type, problem.beta);

    const auto moments =
        once_a_row([](const Extents& index) { return index[2]; },
                   [x, epsilon = problem.epsilon](Inputs inputs, const Extents& index) {
                       return Moments(row_of(x, inputs, index), epsilon);
                   });
    const Steps after(problem.after, noise_of(F32));
    const auto formula = [=](Inputs inputs, const Extents& index) {
        const std::string& axes = x.tensor.axes;
        const Value y = moments(inputs, index)
                            .normalized(x.formula(inputs, index), gamma.at(inputs, index, axes),
                                        beta.at(inputs, index, axes));
        return after.apply(y, inputs, index, axes);
    };
    TensorSpec e = x.tensor;
    e.type = matmul.types.e;
    if (e.element_bytes() == 1) e.precision = Other;
    const double sharing = static_cast<double>(std::min(Run::kUsualLength, matmul.n));
    stage.add_output(
        e, matmul.e.data, formula,
        {(x.check.flops + 500) * static_cast<double>(matmul.n) / sharing, after.magnitude(1)});
}

void add_tensors(Stage& stage, core::Contraction& problem) {
    using Role = core::Mode::Role;
    double depth = 1;
    for (const core::Mode& mode : problem.modes)
        depth *= mode.role == Role::K ? static_cast<double>(mode.length) : 1;
    const auto with_modes = [&](TensorSpec tensor, Role lacking, auto stride_of) {
        // A product needs an axis to sum over, and a result one to run along.
        extend(tensor, lacking == Role::K ? '!' : '#', 1, 0);
        for (char axis = '0'; const core::Mode& mode : problem.modes) {
            if (mode.length == 1) continue;
            if (mode.role != lacking) extend(tensor, axis, mode.length, stride_of(mode));
            ++axis;
        }
        return tensor;
    };
    Factors factors(problem.types, problem.epilogue, depth);
    factors.e = with_modes(factors.e, Role::K, std::mem_fn(&core::Mode::e));
    const Source a =
        stage.add_input(with_modes(factors.a, Role::N, std::mem_fn(&core::Mode::a)), problem.a);
    const Source b =
        stage.add_input(with_modes(factors.b, Role::M, std::mem_fn(&core::Mode::b)), problem.b);
    const Steps steps =
        factors.steps(problem.types, problem.epilogue, [&](int d, const TensorSpec& tensor) {
            const auto stride_of = [d](const core::Mode& mode) { return mode.ds[d]; };
            return stage.add_input(with_modes(tensor, Role::K, stride_of), problem.ds[d]);
        });
    add_output(stage, finish(stage, factors, sum_of(a, b, factors.e), steps), problem.e);
}

void add_tensors(Stage& stage, Convolution& problem) {
    const std::string x_axes = "gnc" + std::string(kInputAxes);
    const std::string w_axes = "gkc" + std::string(kFilterAxes);
    const std::string y_axes = "gnk" + std::string(kOutputAxes);
    // Those of A, B and E, in each direction.
    const std::array<std::array<std::string, 3>, 3> roles{
        {{x_axes, w_axes, y_axes}, {y_axes, w_axes, x_axes}, {y_axes, x_axes, w_axes}}};
    const std::array<std::string, 3>& axes = roles.at(static_cast<int>(problem.types.direction));
    const auto shaped = [](TensorSpec tensor, const std::string& letters, const auto& described) {
        for (int i = 0; i < Convolution::kRank; ++i) {
            extend(tensor, letters[i], described.lengths[i], described.strides[i]);
        }
        return tensor;
    };
    const std::array shapes{shaped({}, axes[0], problem.a), shaped({}, axes[1], problem.b),
                            shaped({}, axes[2], problem.e)};
    const auto shape = [&](const std::string& letters) {
        return *std::ranges::find(shapes, letters, &TensorSpec::axes);
    };

    SpatialAxes spatial;
    double products = static_cast<double>(shape(y_axes).element_count()) *
                      static_cast<double>(shape(w_axes).length('c'));
    for (int i = Convolution::kDepth; const Convolution::Axis& axis : problem.axes) {
        spatial.push_back({shape(x_axes).lengths[i], shape(w_axes).lengths[i], axis.step,
                           axis.dilation, axis.left_pad, axis.right_pad});
        products *= static_cast<double>(shape(w_axes).lengths[i++]);
    }
    const bool is_empty = shapes[0].element_count() == 0 || shapes[1].element_count() == 0;
    const MatmulTypes& types = problem.types.elements;
    Factors factors(types, problem.epilogue,
                    is_empty ? 0 : products / static_cast<double>(shapes[2].element_count()));
    factors.e = shaped(factors.e, axes[2], problem.e);

    const ConvolutionFactor a = factor_of(stage, shaped(factors.a, axes[0], problem.a),
                                          problem.a.data, problem.prologues[0]);
    const ConvolutionFactor b = factor_of(stage, shaped(factors.b, axes[1], problem.b),
                                          problem.b.data, problem.prologues[1]);
    const double growth = a.prologue.magnitude(factors.a.deviation) / factors.a.deviation *
                          b.prologue.magnitude(factors.b.deviation) / factors.b.deviation;
    factors.sum *= growth;
    factors.sum_error *= growth;
    const Steps steps =
        factors.steps(types, problem.epilogue, [&](int d, const TensorSpec& tensor) {
            return stage.add_input(shaped(tensor, axes[2], problem.ds[d]), problem.ds[d].data);
        });

    const bool is_plain = a.prologue.is_empty() && b.prologue.is_empty();
    const Sum sum = [=, correlation = Correlation(a.source.tensor, b.source.tensor, axes[2],
                                                  spatial)](Inputs inputs, const Extents& index) {
        if (is_plain)
            return correlation.at(inputs[a.source.ordinal], inputs[b.source.ordinal], index);
        return correlation.sum(index, [&](long_index_t in_a, long_index_t in_b) {
            return a.at(inputs, in_a) * b.at(inputs, in_b);
        });
    };
    Finished e = finish(stage, factors, sum, steps);
    if (!is_plain) e.check.flops *= 200;
    add_output(stage, e, problem.e.data);
}

}  // namespace ck::profiler
