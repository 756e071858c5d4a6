#include "gemm/trial.hpp"

#include <numeric>
#include <sstream>

namespace ck::test {
namespace {

constexpr Extent kPeriod{.rows = 61, .columns = 67};

/// Uniform in [-1, 1), from a hash of its arguments.
double noise(std::uint64_t seed, long_index_t row, long_index_t column) {
    std::uint64_t bits = (seed << 44) + (row << 22) + column;
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15;
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

Values random_values(const Problem& problem, char which) {
    const std::uint64_t seed = std::uint64_t{problem.seed} * 128 + which;
    if (problem.data == Data::Integers) {
        return [=](auto row, auto column) { return std::round(3.49 * noise(seed, row, column)); };
    }
    const double scale = which == 'A' ? 3 / std::sqrt(problem.k) : 2;
    return [=](auto row, auto column) {
        const double value = scale * noise(seed, row, column);
        return std::abs(value) < 0x1p-14 ? 0 : value;  // Some matrix units flush f16 subnormals.
    };
}

double dot(const double* x, const double* y, long_index_t count) {
    return std::transform_reduce(x, x + count, y, 0.0);
}

/// The length of each row, as a vector.
std::vector<double> norms(const Pattern<double>& matrix) {
    const auto [rows, columns] = matrix.period();
    std::vector<double> result(rows);
    for (long_index_t row = 0; row < rows; ++row) {
        result[row] = std::sqrt(dot(matrix.row(row), matrix.row(row), columns));
    }
    return result;
}

}  // namespace

Trial::Trial(const Family& family, const Problem& problem)
    : family_(&family),
      problem_(problem),
      period_(problem.periodic ? Extent{std::min<long_index_t>(problem.m, kPeriod.rows),
                                        std::min<long_index_t>(problem.n, kPeriod.columns)}
                               : Extent{problem.m, problem.n}),
      a_(make_matrix(problem.a, 'A', family.a_layout, {problem.m, problem.k},
                     {period_.rows, problem.k})),
      b_(make_matrix(problem.b, 'B', family.b_layout, {problem.k, problem.n},
                     {problem.k, period_.columns})),
      ds_(make_ds()),
      e_(make_e()),
      bounds_(reference()) {}

DeviceMatrix Trial::make_matrix(const Storage& storage, char which, char layout, Extent extent,
                                Extent period) const {
    const index_t multiple = problem_.stride_multiple;
    const auto length = static_cast<index_t>(layout == 'R' ? extent.columns : extent.rows);
    const index_t padded = (length + multiple - 1) / multiple * multiple + storage.padding;
    const bool is_input = which != 'E';
    return {*family_->type,
            {.extent = extent,
             .layout = layout,
             .stride = storage.stride.value_or(padded),
             .offset = storage.offset,
             .tight = problem_.tight && is_input},
            is_input && !storage.values ? random_values(problem_, which) : storage.values,
            period};
}

std::vector<std::optional<DeviceMatrix>> Trial::make_ds() const {
    std::vector<std::optional<DeviceMatrix>> ds(family_->d_layouts.size());
    for (std::size_t index = 0; index < ds.size(); ++index) {
        const char layout = family_->d_layouts[index];
        if (problem_.ds[index].is_e && layout == family_->e_layout) continue;
        ds[index] = make_matrix(problem_.ds[index], static_cast<char>('0' + index), layout,
                                {problem_.m, problem_.n}, period_);
    }
    return ds;
}

DeviceMatrix Trial::make_e() const {
    Storage storage = problem_.e;
    const bool is_read = std::any_of(ds_.begin(), ds_.end(), [](const auto& d) { return !d; });
    if (is_read && !storage.values) storage.values = random_values(problem_, 'E');
    return make_matrix(storage, 'E', family_->e_layout, {problem_.m, problem_.n}, period_);
}

const DeviceMatrix& Trial::d(std::size_t index) const { return ds_[index] ? *ds_[index] : e_; }

Pattern<Bounds> Trial::reference() const {
    const NumberType& type = *family_->type;
    if (problem_.expected) {
        return {period_, [&](auto row, auto column) {
                    const auto value = static_cast<float>(problem_.expected(row, column));
                    return Bounds{value, value};
                }};
    }

    const long_index_t k = problem_.k;
    const Pattern<double> a_rows({period_.rows, k},
                                 [&](auto row, auto depth) { return a_.initial(row, depth); });
    const Pattern<double> b_columns(
        {period_.columns, k}, [&](auto column, auto depth) { return b_.initial(depth, column); });
    const std::vector<double> a_norms = norms(a_rows);
    const std::vector<double> b_norms = norms(b_columns);
    // The errors of k additions mostly cancel, and none exceeds one truncation of the sum of the
    // products' magnitudes, which is at most the product of the norms.
    const double sum_error =
        problem_.data == Data::Integers ? 0 : 2 * kF32Rounding * (2 + std::sqrt(k));

    return {period_, [&](auto row, auto column) {
                const Estimate sum(dot(a_rows.row(row), b_columns.row(column), k),
                                   sum_error * a_norms[row] * b_norms[column]);
                Operands operands;
                for (std::size_t index = 0; index < ds_.size(); ++index) {
                    operands[index] = d(index).initial(row, column);
                }
                const auto [value, error] = family_->formula(sum, operands);
                return Bounds{type.nearest(value - error), type.nearest(value + error)};
            }};
}

Arguments Trial::arguments() const {
    Arguments arguments{.a = a_.data(),
                        .b = b_.data(),
                        .e = e_.data(),
                        .m = problem_.m,
                        .n = problem_.n,
                        .k = problem_.k,
                        .stride_a = a_.stride(),
                        .stride_b = b_.stride(),
                        .stride_e = e_.stride()};
    for (std::size_t index = 0; index < ds_.size(); ++index) {
        arguments.ds[index] = d(index).data();
        arguments.stride_ds[index] = d(index).stride();
    }
    return arguments;
}

std::string Trial::fault() {
    const std::vector<Code>& result = e_.download();
    if (result == accepted_) return {};
    std::string fault = e_.fault(bounds_);
    if (fault.empty()) accepted_ = result;
    return fault;
}

bool Trial::inputs_are_untouched() {
    return a_.is_untouched() && b_.is_untouched() &&
           std::all_of(ds_.begin(), ds_.end(), [](auto& d) { return !d || d->is_untouched(); });
}

std::string Trial::description() const {
    std::ostringstream text;
    text << family_->type->name << ' ' << family_->name << ' ' << problem_.m << 'x' << problem_.n
         << 'x' << problem_.k << ", strides A " << a_ << " B " << b_;
    for (std::size_t index = 0; index < ds_.size(); ++index) {
        text << " D" << index << (ds_[index] ? " " : "=E ") << d(index);
    }
    text << " E " << e_ << (problem_.data == Data::Reals ? ", reals" : ", integers");
    return text.str();
}

}  // namespace ck::test
