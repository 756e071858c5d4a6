// Reduce, softmax and normalisation.
#include "ops/stated/stage.hpp"

namespace ck::profiler {
namespace {

using core::Reduction;
using enum Reduction::Tensor;

/// Calls `visit()` for each value of `index` from its entry `first` on, with the last the fastest.
template <class Visit>
void for_each_place(Extents& index, const Extents& lengths, std::size_t first, const Visit& visit) {
    if (first == lengths.size()) return visit();
    for (index[first] = 0; index[first] < lengths[first]; ++index[first]) {
        for_each_place(index, lengths, first + 1, visit);
    }
}

/// The tensors of a reduction, each with the kept axes first.
class StagedRows {
  public:
    StagedRows(Stage& stage, Reduction& problem) : stage_(stage), problem_(problem) {}

    TensorSpec tensor(int number, bool is_per_row) const {
        TensorSpec spec = typed(Reduction::name_of(number), problem_.types.tensors[number]);
        extend(spec, '!', 1, 0);
        for (const bool reduced : {false, true}) {
            for (char letter = 'a';
                 const Reduction::Axis& axis : std::span(problem_.axes, problem_.rank)) {
                if (axis.is_reduced == reduced && !(reduced && is_per_row)) {
                    extend(spec, letter, axis.length, axis.strides[number]);
                }
                ++letter;
            }
        }
        return spec;
    }

    Source input(int number) const {
        return stage_.add_input(tensor(number, false), problem_.data[number]);
    }

    /// `formula` gives x after the steps before, at a whole index.
    void read(const Formula& formula) {
        TensorSpec numbered = tensor(kX, true);
        numbered.pack(numbered.axes);
        row_number = [numbered](const Extents& index) {
            return numbered.offset({index.begin(), index.begin() + std::ssize(numbered.axes)});
        };
        const TensorSpec x = tensor(kX, false);
        length =
            static_cast<double>(x.element_count()) / static_cast<double>(numbered.element_count());
        row = [=, kept = numbered.axes.size()](Inputs inputs, Extents index) {
            std::vector<Value> values;
            index.resize(x.lengths.size());
            for_each_place(index, x.lengths, kept,
                           [&] { values.push_back(formula(inputs, index)); });
            return values;
        };
    }

    /// For an output with a value for each row, if the problem has it.
    void add_summary(int number, const Formula& formula, double magnitude) const {
        if (problem_.types.tensors[number] == ElementType::Other ||
            problem_.data[number] == nullptr)
            return;
        add(number, tensor(number, true), formula, {kFlopsToRead * length, magnitude});
    }

    /// For a y with x's shape.
    void add_mapped(const Formula& formula, double magnitude) const {
        const TensorSpec y = tensor(kY, false);
        const auto sharing = static_cast<double>(std::min(Run::kUsualLength, y.lengths.back()));
        add(kY, y, formula, {kFlopsToRead * length / sharing, magnitude});
    }

    double length = 0;
    std::function<long_index_t(const Extents&)> row_number;
    std::function<std::vector<Value>(Inputs, Extents)> row;

  private:
    /// y is blended with its old values.
    void add(int number, const TensorSpec& spec, const Formula& formula, Check check) const {
        if (number != kY) return stage_.add_output(spec, problem_.data[number], formula, check);
        const double alpha = problem_.formula.alpha;
        const double beta = problem_.formula.beta;
        Source prior{};
        if (beta != 0) prior = stage_.add_input(spec, problem_.data[kPrior] = problem_.data[kY]);
        const auto blended = [=, noise = noise_of(spec.type)](Inputs inputs, const Extents& index) {
            const Value y = formula(inputs, index);
            const double old = beta == 0 ? 0 : beta * prior.at(inputs, index, spec.axes);
            return Value{alpha * y.exact + old, std::abs(alpha) * y.error + noise * std::abs(old)};
        };
        check.magnitude = check.magnitude * std::abs(alpha) + std::abs(beta) * spec.deviation;
        stage_.add_output(spec, problem_.data[kY], blended, check);
    }

    Stage& stage_;
    Reduction& problem_;
};

/// `deviation` is that of x.
void add_fold(const StagedRows& rows, int tensor, const Reduction::Formula& formula,
              double deviation, double noise) {
    // A sum may cancel, though its errors do not.
    const bool sums = formula.op == Reduction::Operator::Add;
    const double spread =
        deviation * (sums ? std::sqrt(rows.length) : 1) / std::abs(formula.divisor);
    const auto folded = [=, row = rows.row](Inputs inputs, const Extents& index) {
        const double y = reduced(exact_values(row(inputs, index)), formula).value;
        return Value{y, noise * (std::abs(y) + (formula.takes_root ? 0 : spread))};
    };
    rows.add_summary(tensor, folded,
                     formula.takes_root ? 1 : std::max(spread / 16, std::min(spread, 1.0)));
}

void add_softmax(const StagedRows& rows, const Formula& x) {
    const auto logarithm_of_sum =
        once_a_row(rows.row_number, [row = rows.row](Inputs inputs, const Extents& index) {
            return logarithm_of_sum_of_exponentials(exact_values(row(inputs, index)));
        });
    rows.add_mapped(
        [=](Inputs inputs, const Extents& index) {
            const double y = std::exp(x(inputs, index).exact - logarithm_of_sum(inputs, index));
            return Value{y, noise_of(ElementType::F32) * y};
        },
        1 / rows.length);
}

void add_normalization(const StagedRows& rows, const Formula& x,
                       const Reduction::Formula& formula) {
    const Source gamma = rows.input(kGamma);
    const Source beta = rows.input(kBeta);
    const Steps after(formula.after, noise_of(ElementType::F32));
    const auto moments = once_a_row(rows.row_number, [row = rows.row, epsilon = formula.epsilon](
                                                         Inputs inputs, const Extents& index) {
        return Moments(row(inputs, index), epsilon);
    });
    rows.add_mapped(
        [=](Inputs inputs, const Extents& index) {
            const std::string& axes = gamma.tensor.axes;
            const Value y = moments(inputs, index)
                                .normalized(x(inputs, index), gamma.at(inputs, index, axes),
                                            beta.at(inputs, index, axes));
            return after.apply(y, inputs, index, axes);
        },
        after.magnitude(gamma.tensor.deviation));
    rows.add_summary(
        kMean,
        [=](Inputs inputs, const Extents& index) {
            const Moments row = moments(inputs, index);
            return Value{row.mean, row.mean_error};
        },
        1);
    rows.add_summary(
        kInverseDeviation,
        [=](Inputs inputs, const Extents& index) {
            const Moments row = moments(inputs, index);
            return Value{1 / row.deviation, row.mean_error / row.deviation / row.deviation};
        },
        1);
}

}  // namespace

void add_tensors(Stage& stage, Reduction& problem) {
    StagedRows rows(stage, problem);
    const Source input = rows.input(kX);
    const Reduction::Formula& formula = problem.formula;
    const double noise = noise_of(problem.types.tensors[kY]);
    const Steps before(formula.before, noise, [&](int d) { return rows.input(kD0 + d); });
    const Formula x = [=](Inputs inputs, const Extents& index) {
        const std::string& axes = input.tensor.axes;
        return before.apply({input.at(inputs, index, axes)}, inputs, index, axes);
    };
    rows.read(x);

    const double deviation = input.tensor.deviation;
    switch (problem.types.kind) {
        case Reduction::Kind::Softmax: return add_softmax(rows, x);
        case Reduction::Kind::Normalize: return add_normalization(rows, x, formula);
        case Reduction::Kind::Moments:
            add_fold(rows, kY, formula, deviation, noise);
            return add_fold(rows, kSquares,
                            {.term = Reduction::Term::Square, .divisor = formula.square_divisor},
                            deviation, noise);
        case Reduction::Kind::Reduce:
            add_fold(rows, kY, formula, deviation, noise);
            return rows.add_summary(
                kIndices,
                [formula, row = rows.row](Inputs inputs, const Extents& index) {
                    return Value{reduced(exact_values(row(inputs, index)), formula).position};
                },
                1);
    }
}

}  // namespace ck::profiler
