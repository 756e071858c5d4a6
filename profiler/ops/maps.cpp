#include "ops/maps.hpp"

#include <utility>

namespace ck::profiler {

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

index_t as_index(long_index_t stride) {
    if (std::in_range<index_t>(stride)) return static_cast<index_t>(stride);
    throw std::runtime_error("a stride is " + std::to_string(stride) +
                             ", which does not fit in 32 bits");
}

}  // namespace ck::profiler
