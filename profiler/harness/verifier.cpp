#include "harness/verifier.hpp"

#include <random>

#include "common/text.hpp"
#include "problem/element.hpp"

namespace ck::profiler {
namespace {

constexpr long_index_t kLeastRuns = 16;

std::vector<Run> every_row(const TensorSpec& output) {
    std::vector<Run> rows;
    for (long_index_t first = 0; first < output.element_count(); first += output.lengths.back()) {
        rows.push_back({.first = output.index_of(first), .length = output.lengths.back()});
    }
    return rows;
}

/// About `samples` elements, in runs that may overlap.
std::vector<Run> sample_runs(const TensorSpec& output, long_index_t samples) {
    const std::size_t rank = output.lengths.size();
    const long_index_t length = std::clamp<long_index_t>(
        samples / kLeastRuns, 1, std::min(Run::kUsualLength, output.lengths.back()));
    const std::size_t corners = std::size_t{1} << rank;
    std::mt19937_64 random(output.element_count());
    std::vector<Run> runs(corners + std::max(kLeastRuns, samples / length),
                          {.first = Extents(rank), .length = length});
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::size_t axis = 0; axis < rank; ++axis) {
            const long_index_t last = output.lengths[axis] - (axis + 1 == rank ? length : 1);
            // On each axis, one run in eight is at the start and one at the end.
            const auto place = run < corners ? (run >> axis) & 1 : random() % 8;
            runs[run].first[axis] =
                place < 2 ? static_cast<long_index_t>(place) * last
                          : std::uniform_int_distribution<long_index_t>(0, last)(random);
        }
    }
    // Along an axis of length 1, the corners coincide.
    std::ranges::sort(runs, {}, &Run::first);
    const auto coincide = [](const Run& a, const Run& b) { return a.first == b.first; };
    runs.erase(std::unique(runs.begin(), runs.end(), coincide), runs.end());
    return runs;
}

}  // namespace

OutputCheck::OutputCheck(const Output& output, Inputs inputs, Effort effort)
    : tensor_(output.tensor), magnitude_(output.magnitude) {
    const auto samples = static_cast<long_index_t>(
        std::min(static_cast<double>(effort.samples), effort.flops / output.flops_to_check));
    const double largest = limits_of(tensor_.type).largest;
    const double lowest = is_integer(tensor_.type) ? -largest - 1 : -largest;
    TensorSpec numbered = tensor_;
    numbered.pack(tensor_.axes);

    for (const Run& run :
         tensor_.element_count() <= samples ? every_row(tensor_) : sample_runs(tensor_, samples)) {
        long_index_t offset = tensor_.offset(run.first);
        long_index_t ordinal = numbered.offset(run.first);
        for (const double value : output.expected(inputs, run)) {
            if (!std::isnan(value))
                samples_.push_back({offset, ordinal, std::clamp(value, lowest, largest)});
            ++ordinal;
            offset += tensor_.strides.back();
        }
    }
    std::ranges::sort(samples_, {}, &Sample::offset);
    const auto coincide = [](const Sample& left, const Sample& right) {
        return left.offset == right.offset;
    };
    samples_.erase(std::unique(samples_.begin(), samples_.end(), coincide), samples_.end());
}

Extents OutputCheck::offsets() const {
    Extents offsets(samples_.size());
    std::ranges::transform(samples_, offsets.begin(), &Sample::offset);
    return offsets;
}

std::string OutputCheck::fault(std::span<const double> values, double slack) const {
    assert(values.size() == samples_.size());
    const double tolerance = limits_of(tensor_.coarsest_type()).tolerance;
    const double rounding = is_integer(tensor_.type) ? 0.5 : 0;
    std::vector<std::size_t> wrong;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
        const double expected = samples_[i].expected;
        const double error = std::abs(values[i] - expected);
        const double allowed = rounding + (tolerance * (magnitude_ + std::abs(expected)));
        if (std::isnan(error) || error > slack * allowed) wrong.push_back(i);
    }
    if (wrong.empty()) return {};

    const Sample& first = samples_[wrong.front()];
    std::string element = tensor_.name;
    for (const long_index_t i : tensor_.index_of(first.ordinal)) {
        element += "[" + std::to_string(i) + "]";
    }
    return std::to_string(wrong.size()) + " of " + std::to_string(samples_.size()) +
           " checked elements are wrong: " + element + " is " + fixed(values[wrong.front()], 5) +
           ", but should be " + fixed(first.expected, 5);
}

Verifier::Verifier(const Problem& problem, Inputs inputs, Effort effort) {
    for (const Output& output : problem.outputs) checks_.emplace_back(output, inputs, effort);
    const auto is_empty = [](const OutputCheck& check) { return check.offsets().empty(); };
    if (std::ranges::all_of(checks_, is_empty))
        throw std::runtime_error("no element of the result has a value that can be checked");
}

std::string Verifier::fault(const Reader& read, double slack) const {
    for (std::size_t output = 0; output < checks_.size(); ++output) {
        const OutputCheck& check = checks_[output];
        std::string wrong = check.fault(read(output, check.offsets()), slack);
        if (!wrong.empty()) return wrong;
    }
    return {};
}

std::string Verifier::fault(const Buffers& buffers, double slack) const {
    return fault(std::bind_front(&Buffers::read_output, &buffers), slack);
}

}  // namespace ck::profiler
