#include "problem/tensor.hpp"

#include <numeric>

namespace ck::profiler {

long_index_t TensorSpec::stride(char axis) const {
    const std::size_t place = axes.find(axis);
    return place == std::string::npos ? 0 : strides[place];
}

long_index_t TensorSpec::element_count() const {
    return std::reduce(lengths.begin(), lengths.end(), long_index_t{1}, std::multiplies{});
}

long_index_t TensorSpec::span() const { return offset(index_of(element_count() - 1)) + 1; }

long_index_t TensorSpec::offset(const Extents& index, std::string_view index_axes) const {
    long_index_t sum = 0;
    for (std::size_t i = 0; i < index.size(); ++i) sum += index[i] * stride(index_axes[i]);
    return sum;
}

Extents TensorSpec::index_of(long_index_t ordinal) const {
    Extents index(lengths.size());
    for (std::size_t axis = lengths.size(); axis-- > 0;) {
        index[axis] = ordinal % lengths[axis];
        ordinal /= lengths[axis];
    }
    return index;
}

void TensorSpec::pack(std::string_view order) {
    strides.assign(axes.size(), 0);
    long_index_t step = 1;
    for (std::size_t i = order.size(); i-- > 0;) {
        strides.at(axes.find(order[i])) = step;
        step *= length(order[i]);
    }
}

void TensorSpec::spread(char axis, long_index_t gap) {
    const long_index_t packed = stride(axis);
    for (long_index_t& each : strides) {
        if (packed > 0 && each >= packed) each = each / packed * (packed + gap);
    }
}

TensorSpec packed_tensor(const char* name, ElementType type, const std::string& axes,
                         const Extents& lengths) {
    double elements = 1;
    for (const long_index_t length : lengths) elements *= static_cast<double>(length);
    if (elements > 0x1p50)
        throw std::runtime_error(std::string(name) + " has more elements than any memory holds");
    TensorSpec tensor{.name = name, .type = type, .axes = axes, .lengths = lengths};
    tensor.pack(axes);
    return tensor;
}

double bytes_of(const TensorSpec& tensor) {
    const long_index_t elements = std::min(tensor.element_count(), tensor.span());
    return static_cast<double>(elements) * tensor.element_bytes();
}

}  // namespace ck::profiler
