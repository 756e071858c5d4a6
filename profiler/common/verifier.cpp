#include "common/verifier.hpp"

#include <numeric>
#include <random>

#include "common/element.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

/// Samples come in runs of neighbours, since each run costs a copy from the device.
constexpr long_index_t kRunLength = 32;

/// Element numbers, in rising order.
Extents choose_samples(const TensorSpec& output, long_index_t samples) {
    Extents ordinals;
    if (output.element_count() <= samples) {
        ordinals.resize(output.element_count());
        std::iota(ordinals.begin(), ordinals.end(), 0);
        return ordinals;
    }

    const std::size_t rank = output.lengths.size();
    const long_index_t run_length = std::min(kRunLength, output.lengths.back());
    const long_index_t corners = long_index_t{1} << rank;
    std::mt19937_64 random(output.element_count());
    for (long_index_t run = 0; run < std::max(corners, samples / run_length); ++run) {
        long_index_t first = 0;
        for (std::size_t axis = 0; axis < rank; ++axis) {
            const long_index_t last = output.lengths[axis] - (axis + 1 == rank ? run_length : 1);
            // On each axis, one run in eight is at the start and one at the end.
            const auto place = run < corners ? (run >> axis) & 1 : random() % 8;
            const long_index_t index =
                place < 2 ? static_cast<long_index_t>(place) * last
                          : std::uniform_int_distribution<long_index_t>(0, last)(random);
            first = (first * output.lengths[axis]) + index;
        }
        for (long_index_t i = 0; i < run_length; ++i) ordinals.push_back(first + i);
    }
    std::sort(ordinals.begin(), ordinals.end());
    ordinals.erase(std::unique(ordinals.begin(), ordinals.end()), ordinals.end());
    return ordinals;
}

}  // namespace

Verifier::Verifier(const Problem& problem, std::span<const Pattern> inputs, long_index_t samples)
    : output_(problem.output()), ordinals_(choose_samples(output_, samples)) {
    for (const long_index_t ordinal : ordinals_) {
        const Extents index = output_.index_of(ordinal);
        offsets_.push_back(output_.offset(index));
        expected_.push_back(problem.expected(inputs, index));
    }
}

std::string Verifier::fault(std::span<const double> values, double slack) const {
    assert(values.size() == expected_.size());
    const double tolerance = slack * tolerance_of(output_.type);
    std::vector<std::size_t> wrong;
    for (std::size_t i = 0; i < expected_.size(); ++i) {
        const double error = std::abs(values[i] - expected_[i]);
        if (std::isnan(error) || error > tolerance * (1 + std::abs(expected_[i]))) {
            wrong.push_back(i);
        }
    }
    if (wrong.empty()) return {};

    const std::size_t first = wrong.front();
    std::string element = output_.name;
    for (const long_index_t i : output_.index_of(ordinals_[first])) {
        element += "[" + std::to_string(i) + "]";
    }
    return std::to_string(wrong.size()) + " of " + std::to_string(expected_.size()) +
           " checked elements are wrong: " + element + " is " + fixed(values[first], 5) +
           ", but should be " + fixed(expected_[first], 5);
}

}  // namespace ck::profiler
