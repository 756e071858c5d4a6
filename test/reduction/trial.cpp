#include "reduction/trial.hpp"

#include <numeric>
#include <sstream>

#include "support/products.hpp"
#include "support/strides.hpp"

namespace ck::test::reduction {
namespace {

constexpr double kEpsilon = 1e-5;
constexpr const char* kNames[kRoleCount] = {"x", "d",     "gamma", "beta",
                                            "y", "index", "mean",  "inv_std"};

bool has(const List& list, index_t value) { return std::ranges::count(list, value) > 0; }

List dimensions(std::size_t rank) {
    List all(rank);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

/// Exact in every type. Sums and products of a few thousand are exact in f32.
double input_value(const Family& family, Place place, unsigned seed) {
    const auto value = static_cast<int>(std::rint(100 * noise(seed, place)));
    if (family.op == ReduceTensorOp::MUL)
        return place.column % 97 == 3 && place.column < 999 ? 2 : value < 0 ? -1 : 1;
    if (!family.types[kX]->is_integer()) return value / 16.0;
    return family.op == ReduceTensorOp::ADD ? value % 9 : value;
}

/// Of a tensor that has only `dims`, and stride 0 for the others.
List strides_for(const List& lengths, const Layout& layout, const List& dims) {
    List order = layout.order.empty() ? dimensions(lengths.size()) : layout.order;
    std::erase_if(order, [&](index_t dim) { return !has(dims, dim) || dim == layout.broadcast; });
    return test::strides_for(lengths, order, layout.padding);
}

}  // namespace

bool Trial::fits(const Family& family, const Problem& problem) {
    const bool keeps_type = family.kind != Kind::Reduce && family.types[kX] == family.types[kY];
    return std::ssize(problem.dims) <= family.reduced_rank &&
           std::ssize(problem.lengths) - std::ssize(problem.dims) <= family.kept_rank &&
           (!problem.in_place || keeps_type) &&
           (problem.x.broadcast < 0 || family.kind != Kind::Softmax);
}

Trial::Trial(const Family& family, Problem problem)
    : family_(family), problem_(std::move(problem)) {
    const List all = dimensions(problem_.lengths.size());
    long_index_t rows = 1;
    for (const index_t dim : all) {
        (has(problem_.dims, dim) ? length_ : rows) *= problem_.lengths[dim];
        if (!has(problem_.dims, dim)) kept_.push_back(dim);
    }
    const bool repeats = problem_.weight_dims.empty() && problem_.x.broadcast < 0;
    period_ = repeats ? std::min<long_index_t>(rows, 131) : rows;

    // The dimensions of length 1 come last, and any stride will do for them.
    arguments_ = {.lengths = problem_.lengths,
                  .kept_lengths = {},
                  .dims = problem_.dims,
                  .strides = {},
                  .data = {},
                  .alpha = problem_.alpha,
                  .beta = problem_.beta,
                  .epsilon = kEpsilon,
                  .row_length = static_cast<index_t>(length_)};
    for (const index_t dim : kept_) arguments_.kept_lengths.push_back(problem_.lengths[dim]);
    arguments_.kept_lengths.resize(family.kept_rank, 1);
    for (auto dim = static_cast<index_t>(all.size());
         std::ssize(arguments_.dims) < family.reduced_rank; ++dim) {
        arguments_.dims.push_back(dim);
    }
    arguments_.lengths.resize(family.kept_rank + family.reduced_rank, 1);

    const auto input = [&](Role role, double constant) {
        return [&, constant, seed = problem_.seed * kRoleCount + role](Place place) {
            return problem_.fill ? constant : input_value(family_, place, seed);
        };
    };
    DeviceTensor::Fill x = input(kX, 0);
    if (problem_.fill) x = [&](Place place) { return problem_.fill(place.row, place.column); };
    if (problem_.has_specials) x = with_specials(x, problem_.seed, *family.types[kX], 3 * length_);
    add_tensor(kX, problem_.x, all, x);
    add_tensor(kD, problem_.y, all, input(kD, 0));
    const List& weight_dims = problem_.weight_dims.empty() ? problem_.dims : problem_.weight_dims;
    add_tensor(kGamma, {.offset = problem_.weight_offset}, weight_dims, input(kGamma, 1));
    add_tensor(kBeta, {.offset = problem_.weight_offset}, weight_dims, input(kBeta, 0));

    Layout y = problem_.y;
    if (family.kind == Kind::Softmax) y = {problem_.x.order, problem_.x.padding, y.offset};
    const bool reads_y = problem_.beta != 0 && family.kind != Kind::Normalize;
    if (problem_.in_place) {
        arguments_.strides[kY] = arguments_.strides[kX];
        arguments_.data[kY] = arguments_.data[kX];
    } else {
        add_tensor(kY, y, family.kind == Kind::Reduce ? kept_ : all,
                   reads_y ? input(kY, 1) : DeviceTensor::Fill());
    }
    add_tensor(kIndices, y, kept_, {});
    if (problem_.saves) {
        add_tensor(kMean, {}, kept_, {});
        add_tensor(kInvStd, {.padding = 1}, kept_, {});
    }
    add_inputs_and_outputs();
}

void Trial::add_tensor(Role role, const Layout& layout, const List& dims,
                       const DeviceTensor::Fill& fill) {
    if (family_.types[role] == nullptr) return;
    const bool is_per_row = role > kY || (role == kY && family_.kind == Kind::Reduce);
    const List strides = strides_for(problem_.lengths, layout, dims);
    Axes axes{{}, {{1, 0}}, {{1, 0}}};
    for (const index_t dim : dimensions(strides.size())) {
        if (is_per_row && !has(kept_, dim)) continue;
        // The host needs only the first row of weights that all rows share.
        const bool is_shared =
            (role == kGamma || role == kBeta) && problem_.weight_dims.empty() && has(kept_, dim);
        (has(kept_, dim) ? axes.rows : axes.columns)
            .push_back({is_shared ? 1 : problem_.lengths[dim], strides[dim]});
        arguments_.strides[role].push_back(strides[dim]);
    }
    arguments_.strides[role].resize(is_per_row ? family_.kept_rank : arguments_.lengths.size(), -7);
    const bool has_one_row =
        std::ranges::all_of(axes.rows, [](Axis axis) { return axis.length == 1; });
    tensors_[role].emplace(
        *family_.types[role],
        DeviceTensor::Shape{axes, layout.offset, problem_.tight && role < kY && !problem_.in_place},
        fill, Extent{1, has_one_row ? 1 : period_, is_per_row ? 1 : length_});
    arguments_.data[role] = tensors_[role]->data();
}

void Trial::expect(Role role, double value, double error, Expected& expected) const {
    const NumberType& type = *family_.types[role];
    if (!std::isfinite(value)) error = 0;
    expected[role].push_back({type.nearest(value - error), type.nearest(value + error)});
}

void Trial::expect_blend(Place place, double value, double error, Expected& expected) const {
    const double scaled = problem_.alpha * value;
    const double prior =
        problem_.beta == 0 ? 0
                           : problem_.beta * tensors_[problem_.in_place ? kX : kY]->initial(place);
    const bool is_exact = problem_.alpha == 1 && problem_.beta == 0;
    const double rounding =
        is_exact ? 0 : 2 * family_.rounding * (std::abs(scaled) + std::abs(prior));
    expect(kY, scaled + prior, std::abs(problem_.alpha) * error + rounding, expected);
}

void Trial::expect_reduced(long_index_t row, const Row& x, Expected& expected) const {
    using enum ReduceTensorOp;
    const ReduceTensorOp op = family_.op;
    double total = op == MUL ? 1 : op == MIN ? HUGE_VAL : op == MAX ? -HUGE_VAL : 0;
    double magnitudes = 0;
    long_index_t index = 0;
    for (long_index_t i = 0; i < length_; ++i) {
        const double term = op == AMAX || op == NORM1 ? std::abs(x[i])
                            : op == NORM2             ? x[i] * x[i]
                                                      : x[i];
        if (op == MUL) {
            total *= term;
        } else if (op != MIN && op != MAX && op != AMAX) {
            total += term;
            magnitudes += std::abs(term);
        } else if (!std::isnan(total) &&
                   (std::isnan(term) || (op == MIN ? term < total : term > total))) {
            total = term;
            index = i;
        }
    }
    // The terms are multiples of 1/16, or of its square.
    const bool is_exact =
        !problem_.fill && magnitudes * (op == NORM2 ? 256 : 16) * family_.rounding < 1;
    double error = is_exact ? 0 : 64 * family_.rounding * magnitudes;
    if (op == AVG || op == NORM2) {
        const double result = op == AVG ? total / static_cast<double>(length_) : std::sqrt(total);
        error = (total == 0 ? error : error * std::abs(result / total)) +
                family_.rounding * std::abs(result);
        total = result;
    }
    expect_blend({0, row, 0}, total, error, expected);
    if (tensors_[kIndices]) expect(kIndices, static_cast<double>(index), 0, expected);
}

void Trial::expect_softmax(long_index_t row, const Row& x, Expected& expected) const {
    double largest = -HUGE_VAL;
    for (const double value : x) largest = std::max(largest, value);
    double sum = 0;
    for (const double value : x) sum += std::exp(value - largest);
    for (long_index_t i = 0; i < length_; ++i) {
        const double value = std::exp(x[i] - largest) / sum;
        expect_blend({0, row, i}, value, 1e-5 * value, expected);
    }
}

void Trial::expect_normalized(long_index_t row, const Row& x, Expected& expected) const {
    constexpr double kError = 1e-5;
    const auto length = static_cast<double>(length_);
    // About the first value, so that equal values have exactly that mean.
    double mean = 0;
    for (const double value : x) mean += (value - x[0]) / length;
    mean += x.empty() ? NAN : x[0];
    if (!x.empty() && !std::isfinite(mean)) mean = std::reduce(x.begin(), x.end());
    double variance = x.empty() ? NAN : 0;
    for (const double value : x) variance += (value - mean) * (value - mean) / length;
    const double scale = 1 / std::sqrt(variance + kEpsilon);
    if (tensors_[kMean]) {
        expect(kMean, mean, kError * std::sqrt(variance) + family_.rounding * std::abs(mean),
               expected);
        // A kernel's running mean may subtract an infinity from itself.
        expected[kMean].back().may_be_nan = std::isinf(mean);
        expect(kInvStd, scale, kError * scale, expected);
    }
    for (long_index_t i = 0; i < length_; ++i) {
        const Place place{0, problem_.weight_dims.empty() ? 0 : row, i};
        const double gamma = tensors_[kGamma]->initial(place);
        const double standard = (x[i] - mean) * scale;
        const double y = standard * gamma + tensors_[kBeta]->initial(place);
        const double error = kError * ((1 + std::abs(standard)) * std::abs(gamma) + std::abs(y));
        const double result = family_.after(y);
        // No functor here is steeper than twice its slope far to the right.
        expect(kY, result, error * std::max(1.0, 2 * (family_.after(11) - family_.after(10))),
               expected);
    }
}

void Trial::add_inputs_and_outputs() {
    Expected expected;
    Row x(length_);
    for (long_index_t row = 0; row < period_; ++row) {
        for (long_index_t i = 0; i < length_; ++i) {
            x[i] = family_.before(tensors_[kX]->initial({0, row, i}),
                                  tensors_[kD] ? tensors_[kD]->initial({0, row, i}) : 0);
        }
        if (family_.kind == Kind::Reduce) expect_reduced(row, x, expected);
        if (family_.kind == Kind::Softmax) expect_softmax(row, x, expected);
        if (family_.kind == Kind::Normalize) expect_normalized(row, x, expected);
    }
    if (problem_.in_place) std::swap(expected[kX], expected[kY]);
    for (int role = 0; role < kRoleCount; ++role) {
        if (!tensors_[role]) continue;
        if (expected[role].empty()) {
            add_input(*tensors_[role]);
            continue;
        }
        add_output(*tensors_[role], kNames[role], [this, all = std::move(expected[role])] {
            const long_index_t columns = std::ssize(all) / period_;
            return Pattern<Bounds>({1, period_, columns}, [&](Place place) {
                return all[place.row * columns + place.column];
            });
        });
    }
}

std::string Trial::description() const {
    std::ostringstream text;
    text << family_.name << ", lengths " << testing::PrintToString(problem_.lengths) << ", reduced "
         << testing::PrintToString(problem_.dims) << ", alpha " << problem_.alpha << ", beta "
         << problem_.beta << (problem_.in_place ? ", in place" : "")
         << (problem_.has_specials ? ", specials" : "") << ", strides";
    for (int role = 0; role < kRoleCount; ++role) {
        if (tensors_[role]) text << ' ' << kNames[role] << *tensors_[role];
    }
    return text.str();
}

void FamilyTest::expect_right(const Problem& problem) {
    if (Trial::fits(family(), problem)) InstanceTest::expect_right(family(), problem);
}

std::vector<const Family*> families_of(std::initializer_list<std::string_view> names) {
    std::vector<const Family*> families;
    for (const std::string_view name : names) families.push_back(&family_named(name));
    if (names.size() == 0) {
        for (const Family& family : all_families()) families.push_back(&family);
    }
    return families;
}

std::string name_of_case(const testing::TestParamInfo<const Family*>& info) {
    return info.param->name;
}

}  // namespace ck::test::reduction
