#include "problem/product.hpp"

namespace ck::profiler {

Product::Product(TensorSpec a, TensorSpec b, std::string result_axes)
    : a_(std::move(a)), b_(std::move(b)), result_axes_(std::move(result_axes)) {
    for (const char axis : a_.axes) {
        if (result_axes_.find(axis) != std::string::npos) continue;
        summed_.axes += axis;
        summed_.lengths.push_back(a_.length(axis));
    }
}

double Product::at(const Pattern& a, const Pattern& b, const Extents& index) const {
    const long_index_t run_length = summed_.lengths.back();
    double sum = 0;
    for (long_index_t first = 0; first < depth(); first += run_length) {
        const Extents place = summed_.index_of(first);
        const auto walk = [&](const Pattern& values, const TensorSpec& tensor) {
            return values.walk(
                tensor.offset(index, result_axes_) + tensor.offset(place, summed_.axes),
                tensor.stride(summed_.axes.back()));
        };
        sum += dot(walk(a, a_), walk(b, b_), run_length);
    }
    return sum;
}

}  // namespace ck::profiler
