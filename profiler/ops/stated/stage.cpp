#include "ops/stated/stage.hpp"

#include <numeric>

#include "problem/element.hpp"

namespace ck::profiler {
namespace {

/// The library tells no greater alignments apart.
constexpr std::uintptr_t kFullAlignment = 16;

void place(TensorSpec& tensor, const void* address) {
    tensor.lead_bytes =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % kFullAlignment);
    for (std::size_t axis = 0; axis < tensor.lengths.size(); ++axis) {
        if (tensor.lengths[axis] <= 1) tensor.strides[axis] = 0;
    }
    if (tensor.lengths.empty()) extend(tensor, '~', 1, 0);
}

bool can_be_checked(Value value, const TensorSpec& tensor, double magnitude) {
    const double size = std::abs(value.exact);
    const double largest = tensor.type == ElementType::F16 ? 65000 : 1e38;
    if (!(size < largest)) return false;
    if (value.error <= limits_of(tensor.coarsest_type()).tolerance / 2 * (magnitude + size)) {
        return true;
    }
    return is_integer(tensor.type) &&
           std::round(value.exact - value.error) == std::round(value.exact + value.error);
}

}  // namespace

std::vector<double> exact_values(const std::vector<Value>& values) {
    std::vector<double> exact(values.size());
    std::ranges::transform(values, exact.begin(), &Value::exact);
    return exact;
}

Steps::Steps(const core::Epilogue& epilogue, double noise,
             const std::function<Source(int d)>& operand)
    : epilogue_(epilogue), noise_(noise) {
    std::array<int, core::kMaxOperands> read{};
    std::iota(read.begin(), read.end(), 0);
    core::drop_idle_steps(epilogue_, read.data());
    for (int i = 0; i < core::operand_count(epilogue_); ++i) operands_.push_back(operand(read[i]));
}

double Steps::evaluate(double x, const Operands& operands, double operand_scale) const {
    double values[] = {x};
    const double* next = operands.data();
    core::apply_epilogue<core::PreciseMath>(epilogue_, values,
                                            [&](double(&d)[1]) { d[0] = operand_scale * *next++; });
    return values[0];
}

Value Steps::apply(Value x, Inputs inputs, const Extents& index, std::string_view axes) const {
    if (is_empty()) return x;
    Operands operands{};
    for (std::size_t i = 0; i < operands_.size(); ++i)
        operands[i] = operands_[i].at(inputs, index, axes);
    Value result{evaluate(x.exact, operands, 1)};
    const double error = x.error + noise_ * std::abs(x.exact);
    for (const double stray : {x.exact - error, x.exact + error}) {
        for (const double scale : {1 - noise_, 1 + noise_}) {
            const double change = std::abs(evaluate(stray, operands, scale) - result.exact);
            result.error = std::isnan(change) ? HUGE_VAL : std::max(result.error, change);
        }
    }
    return result;
}

double Steps::apply_at(double x, Inputs inputs, long_index_t offset) const {
    Operands operands{};
    for (std::size_t i = 0; i < operands_.size(); ++i)
        operands[i] = inputs[operands_[i].ordinal].at(offset);
    return evaluate(x, operands, 1);
}

double Steps::magnitude(double x) const {
    // Not the deviations themselves, for which a mean square less a squared mean would be 0.
    constexpr double kPart = 0.75;
    Operands operands{};
    for (std::size_t i = 0; i < operands_.size(); ++i) operands[i] = operands_[i].tensor.deviation;
    double most = 0;
    for (const double signed_x : {-x, x}) {
        for (const double scale : {-kPart, kPart}) {
            const double size = std::abs(evaluate(signed_x, operands, scale));
            if (std::isfinite(size)) most = std::max(most, size);
        }
    }
    return most;
}

double noise_of(ElementType result) { return result == ElementType::F64 ? 1e-14 : 1e-6; }

double usual_deviation(ElementType type) { return is_integer(type) ? 8 : 1; }

TensorSpec typed(const std::string& name, ElementType type) {
    return {.name = name, .type = type, .deviation = usual_deviation(type)};
}

Source Stage::add_input(TensorSpec tensor, const void* const& address) {
    place(tensor, address);
    input_addresses.push_back(const_cast<const void**>(&address));
    TensorSpec& stored = problem.inputs.emplace_back(tensor);
    if (stored.element_count() == 0) std::ranges::fill(stored.lengths, 1);
    return {tensor, problem.inputs.size() - 1};
}

void Stage::add_output(TensorSpec tensor, void* const& address, const Formula& formula,
                       Check check) {
    if (tensor.element_count() == 0) return;
    place(tensor, address);
    // Below these, the types have fewer digits.
    const double magnitude =
        std::max(check.magnitude, tensor.element_bytes() == 1 ? 0x1p-4 : 0x1p-14);
    const bool overlaps_itself = tensor.element_count() > tensor.span();
    const auto expected = [=](Inputs inputs, const Run& run) {
        return run.map([&](const Extents& index) {
            const Value value = formula(inputs, index);
            return !overlaps_itself && can_be_checked(value, tensor, magnitude) ? value.exact : NAN;
        });
    };
    constexpr double kFlopsForSteps = 500;
    problem.outputs.push_back({tensor, expected, check.flops + kFlopsForSteps, magnitude});
    output_addresses.push_back(const_cast<void**>(&address));
}

void Stage::aim(const Pointers& pointers) const {
    for (std::size_t i = 0; i < input_addresses.size(); ++i)
        *input_addresses[i] = pointers.inputs[i];
    for (std::size_t i = 0; i < output_addresses.size(); ++i)
        *output_addresses[i] = pointers.outputs[i];
}

void extend(TensorSpec& tensor, char axis, long_index_t length, long_index_t stride) {
    tensor.axes += axis;
    tensor.lengths.push_back(length);
    tensor.strides.push_back(stride);
}

Moments::Moments(const std::vector<Value>& row, double epsilon)
    : Statistics(exact_values(row), epsilon), is_of_one_value(row.size() == 1) {
    for (const Value& x : row) {
        mean_error += (x.error + noise_of(ElementType::F32) * std::abs(x.exact)) /
                      static_cast<double>(row.size());
    }
}

Value Moments::normalized(Value x, double gamma, double beta) const {
    return {standardized(x.exact) * gamma + beta,
            is_of_one_value ? 0 : (x.error + mean_error) / deviation * std::abs(gamma)};
}

}  // namespace ck::profiler
