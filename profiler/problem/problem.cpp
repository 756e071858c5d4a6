#include "problem/problem.hpp"

#include <sstream>

namespace ck::profiler {

std::vector<double> Run::map(const std::function<double(const Extents&)>& element) const {
    std::vector<double> values(length);
    Extents index = first;
    for (double& value : values) {
        value = element(index);
        ++index.back();
    }
    return values;
}

Wording one_line(const std::string& heading) {
    return [heading](const Figures& figures) {
        std::ostringstream text;
        text << heading << figures.milliseconds << " ms, ";
        if (figures.tflops > 0) text << figures.tflops << " TFlops, ";
        text << figures.gb_per_second << " GB/s, " << figures.name;
        return text.str();
    };
}

double Problem::input_bytes() const {
    double bytes = 0;
    for (const TensorSpec& input : inputs) bytes += bytes_of(input);
    return bytes;
}

double Problem::bytes_moved() const {
    double bytes = input_bytes();
    for (const Output& output : outputs) bytes += bytes_of(output.tensor);
    return bytes;
}

ElementType Problem::multiplied_type() const {
    const ElementType a = inputs.front().coarsest_type();
    if (flops == 0 || inputs.size() < 2) return a;
    const ElementType b = inputs[1].coarsest_type();
    return core::facts_of(b).bytes > core::facts_of(a).bytes ? b : a;
}

std::vector<Instance> built_instances(const Problem& problem) {
    std::vector<Instance> instances = problem.instances();
    if (instances.empty()) {
        throw std::runtime_error(std::string("this build has no ") +
                                 core::facts_of(problem.inputs.front().type).name +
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
