#include "problem/correlation.hpp"

#include <utility>

namespace ck::profiler {

Correlation::Correlation(TensorSpec a, TensorSpec b, std::string result_axes, SpatialAxes spatial)
    : a_(std::move(a)),
      b_(std::move(b)),
      result_axes_(std::move(result_axes)),
      spatial_(std::move(spatial)) {
    constexpr std::string_view kCandidates = "nkc";
    summed_axis_ = kCandidates[kCandidates.find_first_not_of(result_axes_)];
}

std::vector<Correlation::Offsets> Correlation::meetings(std::size_t axis,
                                                        const Extents& index) const {
    const SpatialAxis& along = spatial_[axis];
    const std::size_t letter = kInputAxes.size() - spatial_.size() + axis;
    const std::string letters{kInputAxes[letter], kFilterAxes[letter], kOutputAxes[letter]};
    // Along the result's own axis there is one position, and along the other two, all.
    const auto range = [&](char name, long_index_t length) {
        const std::size_t place = result_axes_.find(name);
        return place == std::string::npos ? std::pair<long_index_t, long_index_t>(0, length)
                                          : std::pair(index[place], index[place] + 1);
    };
    const auto [input_begin, input_end] = range(letters[0], along.input);
    const auto [tap_begin, tap_end] = range(letters[1], along.filter);
    const auto [output_begin, output_end] = range(letters[2], along.output());

    std::vector<Offsets> found;
    for (long_index_t tap = tap_begin; tap < tap_end; ++tap) {
        const long_index_t shift = (tap * along.dilation) - along.left_pad;
        for (long_index_t output = std::max(output_begin, (input_begin - shift) / along.stride);
             output < output_end; ++output) {
            const Extents place{(output * along.stride) + shift, tap, output};
            if (place[0] >= input_end) break;
            if (place[0] >= input_begin)
                found.push_back({a_.offset(place, letters), b_.offset(place, letters)});
        }
    }
    return found;
}

std::vector<Correlation::Offsets> Correlation::starts_of(const Extents& index) const {
    std::vector<Offsets> starts{{a_.offset(index, result_axes_), b_.offset(index, result_axes_)}};
    for (std::size_t axis = 0; axis < spatial_.size(); ++axis) {
        const std::vector<Offsets> moves = meetings(axis, index);
        for (const Offsets& start : std::exchange(starts, {})) {
            for (const Offsets& move : moves)
                starts.push_back({start.a + move.a, start.b + move.b});
        }
    }
    return starts;
}

double Correlation::at(const Pattern& a, const Pattern& b, const Extents& index) const {
    const Offsets step{a_.stride(summed_axis_), b_.stride(summed_axis_)};
    const long_index_t count = a_.length(summed_axis_);
    double sum = 0;
    for (const Offsets& start : starts_of(index))
        sum += dot(a.walk(start.a, step.a), b.walk(start.b, step.b), count);
    return sum;
}

double Correlation::sum(const Extents& index,
                        const std::function<double(long_index_t, long_index_t)>& product) const {
    const Offsets step{a_.stride(summed_axis_), b_.stride(summed_axis_)};
    double total = 0;
    for (const Offsets& start : starts_of(index)) {
        for (long_index_t i = 0; i < a_.length(summed_axis_); ++i)
            total += product(start.a + (i * step.a), start.b + (i * step.b));
    }
    return total;
}

}  // namespace ck::profiler
