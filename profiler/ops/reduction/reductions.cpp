// The types, rank and op are run-time values here, so this takes the factories' instances from
// beneath their templates.
#include "ops/reduction/reductions.hpp"

#include "ck/tensor_operation/gpu/element/binary_element_wise_operation.hpp"
#include "ops/untyped.hpp"
#include "problem/rows.hpp"

namespace ck::profiler {
namespace {

using core::Reduction;
using enum Reduction::Tensor;
using Values = std::vector<double>;

constexpr double kEpsilon = 1e-5;
/// Of the host, for each value of a row that it reads.
constexpr double kFlopsToDraw = 20;

TensorSpec part_of(const TensorSpec& x, const char* name, const std::string& axes) {
    TensorSpec part{.name = name, .type = x.type, .axes = axes.empty() ? "z" : axes};
    for (const char axis : part.axes) part.lengths.push_back(axes.empty() ? 1 : x.length(axis));
    part.pack(part.axes);
    return part;
}

TensorSpec renamed(TensorSpec tensor, const char* name) {
    tensor.name = name;
    return tensor;
}

/// A problem for the profiler, and the same for the library.
class Builder {
  public:
    Builder(Rows rows, Reduction::Kind kind, ElementType sums) : rows_(std::move(rows)) {
        reduction_.types = {kind, sums, {}};
        for (const char axis : rows_.x.axes) {
            reduction_.axes[reduction_.rank++] = {
                rows_.x.length(axis), rows_.reduced.find(axis) != std::string::npos, {}};
        }
        add_input(kX, rows_.x);
    }

    Reduction::Formula& formula() { return reduction_.formula; }

    void add_input(int tensor, const TensorSpec& spec) {
        describe(tensor, spec);
        inputs_.push_back(tensor);
        problem_.inputs.push_back(spec);
    }

    void add_output(int tensor, Output output) {
        describe(tensor, output.tensor);
        outputs_.push_back(tensor);
        problem_.outputs.push_back(std::move(output));
    }

    /// Adds y, whose `expected` values are those before the blend.
    void add_blended(Output y, const Blend& blend) {
        formula().alpha = blend.alpha;
        formula().beta = blend.beta;
        if (blend.beta != 0) add_input(kPrior, renamed(y.tensor, "y before"));
        y.expected = [blend, tensor = y.tensor, plain = y.expected](Inputs inputs, const Run& run) {
            Values values = plain(inputs, run);
            for (long_index_t offset = tensor.offset(run.first); double& value : values) {
                value = blend.alpha * value +
                        (blend.beta == 0 ? 0 : blend.beta * inputs.back().at(offset));
                offset += tensor.strides.back();
            }
            return values;
        };
        y.magnitude = y.magnitude * std::abs(blend.alpha) + std::abs(blend.beta);
        add_output(kY, std::move(y));
    }

    Problem finish() const {
        Problem problem = problem_;
        problem.instances = [builder = *this] { return builder.instances(); };
        return problem;
    }

  private:
    void describe(int tensor, const TensorSpec& spec) {
        reduction_.types.tensors[tensor] = spec.type;
        for (int i = 0; i < reduction_.rank; ++i)
            reduction_.axes[i].strides[tensor] = spec.stride(rows_.x.axes[i]);
    }

    std::vector<Instance> instances() const {
        const auto place = [builder = *this](const Pointers& pointers) {
            Reduction placed = builder.reduction_;
            for (std::size_t i = 0; const int tensor : builder.inputs_)
                placed.data[tensor] = const_cast<void*>(pointers.inputs[i++]);
            for (std::size_t i = 0; const int tensor : builder.outputs_)
                placed.data[tensor] = pointers.outputs[i++];
            return placed;
        };
        return untyped_instances(core::reduction_instances(reduction_.types), place,
                                 problem_.outputs.front().tensor);
    }

    Rows rows_;
    Reduction reduction_;
    Problem problem_{};
    std::vector<int> inputs_;
    std::vector<int> outputs_;
};

/// The row that starts at `offset`, in the order of its positions.
Values row_at(const Rows& rows, const Pattern& pattern, long_index_t offset) {
    Extents offsets{offset};
    for (const char axis : rows.reduced) {
        const auto [length, stride] = std::pair(rows.x.length(axis), rows.x.stride(axis));
        Extents finer;
        finer.reserve(offsets.size() * length);
        for (const long_index_t start : offsets) {
            for (long_index_t i = 0; i < length; ++i) finer.push_back(start + i * stride);
        }
        offsets = std::move(finer);
    }
    return pattern.at(offsets);
}

/// An output with x's shape. `scaler_of(row)` gives the function from a row's values to theirs, and
/// `finish(inputs, index, that)` the element. The first `addends` inputs add up to the rows.
template <class ScalerOf, class Finish>
Output mapped(const Rows& rows, std::size_t addends, ScalerOf scaler_of, Finish finish) {
    const auto expected = [=](Inputs inputs, const Run& run) {
        std::map<long_index_t, decltype(scaler_of(Values()))> scalers;
        return run.map([&](const Extents& index) {
            long_index_t start = 0;
            for (const char axis : rows.kept)
                start += index[rows.x.axes.find(axis)] * rows.x.stride(axis);
            if (!scalers.contains(start)) {
                Values row(rows.length);
                for (const Pattern& input : inputs.first(addends)) {
                    std::ranges::transform(row, row_at(rows, input, start), row.begin(),
                                           std::plus());
                }
                scalers.emplace(start, scaler_of(row));
            }
            double x = 0;
            for (const Pattern& input : inputs.first(addends)) x += input.at(rows.x.offset(index));
            return finish(inputs, index, scalers.at(start)(x));
        });
    };
    const bool shares_row = rows.reduced.ends_with(rows.x.axes.back());
    const long_index_t sharing =
        shares_row ? std::min(Run::kUsualLength, rows.x.lengths.back()) : 1;
    return {renamed(rows.x, "y"), expected,
            kFlopsToDraw * static_cast<double>(rows.length) / static_cast<double>(sharing)};
}

void set_formula(Reduction::Formula& formula, ReduceTensorOp op, long_index_t length) {
    using enum ReduceTensorOp;
    using Term = Reduction::Term;
    // The first five of both are alike.
    formula.op = op <= AMAX ? static_cast<Reduction::Operator>(op) : Reduction::Operator::Add;
    formula.term = op == AMAX || op == NORM1 ? Term::Magnitude
                   : op == NORM2             ? Term::Square
                                             : Term::Value;
    formula.takes_root = op == NORM2;
    formula.divisor = op == AVG ? static_cast<double>(length) : 1;
}

}  // namespace

Rows::Rows(ElementType type, const Extents& lengths, const Extents& strides, const Extents& dims)
    : x{.name = "x", .type = type, .lengths = lengths, .strides = strides} {
    const auto require = [](bool holds, const std::string& fault) {
        if (!holds) throw std::runtime_error(fault);
    };
    const std::string rank = std::to_string(lengths.size());
    require(lengths.size() <= Reduction::kMaxRank,
            "there are " + rank + " lengths, but the limit is 8");
    require(strides.empty() || strides.size() == lengths.size(),
            "there are " + std::to_string(strides.size()) + " strides, but " + rank + " lengths");
    for (const long_index_t dim : dims) {
        require(
            dim >= 0 && dim < std::ssize(lengths) && std::ranges::count(dims, dim) == 1,
            "dimension " + std::to_string(dim) + " is reduced twice, or is not one of the " + rank);
    }
    for (const long_index_t stride : strides)
        require(stride > 0, "a stride is " + std::to_string(stride) + ", but must be at least 1");
    for (long_index_t dim = 0; dim < std::ssize(lengths); ++dim) {
        require(lengths[dim] > 0,
                "a length is " + std::to_string(lengths[dim]) + ", but must be at least 1");
        const bool is_reduced = std::ranges::count(dims, dim) > 0;
        x.axes += static_cast<char>('a' + dim);
        (is_reduced ? reduced : kept) += x.axes.back();
    }
    if (strides.empty()) x.pack(x.axes);
    length = part_of(x, "a row", reduced).element_count();
}

Extents Rows::dims() const {
    Extents places;
    for (const char axis : reduced) places.push_back(axis - 'a');
    return places;
}

Problem reduce_problem(const Rows& rows, const Fold& fold, const Blend& blend) {
    Builder builder(rows, Reduction::Kind::Reduce, fold.sums);
    set_formula(builder.formula(), fold.op, rows.length);
    const auto output = [&](const char* name, ElementType type, double Folded::* part) {
        TensorSpec tensor = part_of(rows.x, name, rows.kept);
        tensor.type = type;
        const auto expected = [=, formula = builder.formula()](Inputs inputs, const Run& run) {
            return run.map([&](const Extents& index) {
                const Values row = row_at(rows, inputs[0], rows.x.offset(index, tensor.axes));
                return reduced(row, formula).*part;
            });
        };
        return Output{tensor, expected, kFlopsToDraw * static_cast<double>(rows.length)};
    };
    Output y = output("y", fold.result, &Folded::value);
    // A sum may cancel, though its errors do not.
    const double spread = std::sqrt(static_cast<double>(rows.length));
    if (fold.op == ReduceTensorOp::ADD) y.magnitude = std::max(1.0, spread / 16);
    if (fold.op == ReduceTensorOp::AVG) y.magnitude = 1 / spread;
    builder.add_blended(y, blend);
    if (fold.has_indices)
        builder.add_output(kIndices, output("indices", ElementType::I32, &Folded::position));
    Problem problem = builder.finish();
    problem.constants = {{"dims", rows.dims()},
                         {"op", static_cast<double>(fold.op)},
                         {"has_indices", fold.has_indices ? 1.0 : 0.0}};
    return problem;
}

Problem softmax_problem(const Rows& rows, const Blend& blend) {
    const auto scaler_of = [](const Values& row) {
        const double logarithm = logarithm_of_sum_of_exponentials(row);
        return [=](double x) { return std::exp(x - logarithm); };
    };
    Output y =
        mapped(rows, 1, scaler_of, [](Inputs, const Extents&, double value) { return value; });
    // Below this, f16 has fewer digits.
    constexpr double kLeastNormal = 0x1p-14;
    y.magnitude = std::max(1 / static_cast<double>(rows.length), kLeastNormal);
    Builder builder(rows, Reduction::Kind::Softmax, ElementType::F32);
    builder.add_blended(y, blend);
    return builder.finish();
}

Problem normalization_problem(const Rows& rows, const Normalization& normalization) {
    namespace element_wise = tensor_operation::element_wise;
    Builder builder(rows, Reduction::Kind::Normalize, ElementType::F32);
    builder.formula().epsilon = kEpsilon;
    if (normalization.has_swish)
        builder.formula().after = element_wise::Swish().GetSteps().epilogue;
    if (normalization.adds) {
        builder.formula().before = element_wise::Add().GetSteps().epilogue;
        builder.add_input(kD0, renamed(rows.x, "residual"));
    }
    const TensorSpec gamma = part_of(rows.x, "gamma", normalization.weight_axes);
    builder.add_input(kGamma, gamma);
    builder.add_input(kBeta, renamed(gamma, "beta"));

    const auto scaler_of = [](const Values& row) {
        return std::bind_front(&Statistics::standardized, Statistics(row, kEpsilon));
    };
    const std::size_t addends = normalization.adds ? 2 : 1;
    const auto finish = [=, axes = rows.x.axes](Inputs inputs, const Extents& index,
                                                double standard) {
        const long_index_t channel = gamma.offset(index, axes);
        const double y = standard * inputs[addends].at(channel) + inputs[addends + 1].at(channel);
        return normalization.has_swish ? y / (1 + std::exp(-y)) : y;
    };
    builder.add_output(kY, mapped(rows, addends, scaler_of, finish));
    Problem problem = builder.finish();
    problem.constants["epsilon"] = kEpsilon;
    return problem;
}

}  // namespace ck::profiler
