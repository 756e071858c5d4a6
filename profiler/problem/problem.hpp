// What both programs know of an op: a problem described at run time, and instances without types.
#pragma once

#include <map>
#include <variant>

#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "problem/pattern.hpp"

namespace ck::profiler {

using tensor_operation::device::BaseArgument;
using tensor_operation::device::BaseInvoker;
using tensor_operation::device::BaseOperator;

/// Device addresses of a problem's tensors.
struct Pointers {
    std::vector<const void*> inputs;
    std::vector<void*> outputs;
};

/// An entry of a factory's list, together with the problem that it is to run.
struct Instance {
    std::shared_ptr<BaseOperator> op;
    std::shared_ptr<BaseInvoker> invoker;
    std::function<std::unique_ptr<BaseArgument>(const Pointers&)> make_argument;

    bool is_named_like(const std::string& part) const {
        return op->GetTypeString().find(part) != std::string::npos;
    }
};

/// Neighbours along the last axis of an output.
struct Run {
    /// The most that a sample has. Each run costs a copy from the device.
    static constexpr long_index_t kUsualLength = 32;

    Extents first;
    long_index_t length;

    /// `element(index)` for each of them.
    std::vector<double> map(const std::function<double(const Extents&)>& element) const;
};

using Inputs = std::span<const Pattern>;

struct Output {
    TensorSpec tensor;
    /// In f64, and by the textbook formula. An element that is NaN is not checked.
    std::function<std::vector<double>(Inputs, const Run&)> expected;
    /// What `expected` spends on each element of a run of the usual length.
    double flops_to_check;
    /// A value nearer to 0 than this may have the error that one of this size may.
    double magnitude = 1;
};

/// The numbers in an op's formula, by name.
using Constants = std::map<std::string, std::variant<double, Extents>>;

/// What one instance achieved.
struct Figures {
    std::string name;
    double milliseconds;
    double tflops;  ///< 0 for an op that only memory limits.
    double gb_per_second;
};

using Wording = std::function<std::string(const Figures&)>;

/// `heading`, and then what CK calls PERF.
Wording one_line(const std::string& heading);

struct Problem {
    std::vector<TensorSpec> inputs;
    std::vector<Output> outputs;
    /// For peers, which have formulas of their own.
    Constants constants;
    /// 0 for an op that only memory limits.
    double flops;
    /// The factory's list, which is empty if the types are not built.
    std::function<std::vector<Instance>()> instances;
    /// What CK's profiler prints for the best instance.
    Wording summary = one_line("Best Perf: ");

    double input_bytes() const;
    double bytes_moved() const;
    /// The wider of the two factors.
    ElementType multiplied_type() const;
};

/// The instances of `problem`. Throws if none is built.
std::vector<Instance> built_instances(const Problem& problem);

/// Throws unless one of `instances` has `filter` in its name.
void require_named_like(const std::vector<Instance>& instances, const std::string& filter);

}  // namespace ck::profiler
