#include "common/problem.hpp"

#include <numeric>

namespace ck::profiler {

long_index_t TensorSpec::element_count() const {
    return std::reduce(lengths.begin(), lengths.end(), long_index_t{1}, std::multiplies{});
}

long_index_t TensorSpec::span() const { return offset(index_of(element_count() - 1)) + 1; }

long_index_t TensorSpec::offset(const Extents& index) const {
    return std::inner_product(index.begin(), index.end(), strides.begin(), long_index_t{0});
}

Extents TensorSpec::index_of(long_index_t ordinal) const {
    Extents index(lengths.size());
    for (std::size_t axis = lengths.size(); axis-- > 0;) {
        index[axis] = ordinal % lengths[axis];
        ordinal /= lengths[axis];
    }
    return index;
}

double bytes_moved(const Problem& problem) {
    std::vector<TensorSpec> tensors = problem.inputs();
    tensors.push_back(problem.output());
    double bytes = 0;
    for (const TensorSpec& tensor : tensors) {
        const long_index_t elements = std::min(tensor.element_count(), tensor.span());
        bytes += static_cast<double>(elements) * tensor.element_bytes();
    }
    return bytes;
}

std::vector<Instance> built_instances(const Problem& problem) {
    std::vector<Instance> instances = problem.instances();
    if (instances.empty()) {
        throw std::runtime_error(std::string("this build has no ") +
                                 core::facts_of(problem.inputs().front().type).name +
                                 " instances of the op: `ckProfiler list` shows what it has");
    }
    return instances;
}

void require_named_like(const std::vector<Instance>& instances, const std::string& filter) {
    const auto matches = [&](const Instance& instance) { return instance.is_named_like(filter); };
    if (std::ranges::none_of(instances, matches)) {
        throw std::runtime_error("no instance has '" + filter + "' in its name");
    }
}

}  // namespace ck::profiler
