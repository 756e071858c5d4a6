#include "ops/maps.hpp"

#include <utility>

namespace ck::profiler {

Op op_with_shape(const std::string& name, const std::string& description,
                 const std::vector<std::string>& types, const char* layout,
                 const std::vector<Parameter>& sizes,
                 std::function<Problem(const Arguments&)> make_problem) {
    Op op{.name = name,
          .description = description,
          .parameters = {choice("type", "Type of the input and the output", types, "f16"),
                         choice("layout", "Of the input", {layout}, layout)},
          .positional_counts = {},
          .shape = {},
          .make_problem = std::move(make_problem)};
    for (const auto& more :
         {run_parameters(), sizes,
          effort_parameters(StreamConfig{}.cold_niters_, StreamConfig{}.nrepeat_)}) {
        op.parameters.insert(op.parameters.end(), more.begin(), more.end());
    }
    for (const Parameter& size : sizes) op.shape.push_back(size.name);
    return op;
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

index_t as_index(long_index_t stride) {
    if (std::in_range<index_t>(stride)) return static_cast<index_t>(stride);
    throw std::runtime_error("a stride is " + std::to_string(stride) +
                             ", which does not fit in 32 bits");
}

}  // namespace ck::profiler
