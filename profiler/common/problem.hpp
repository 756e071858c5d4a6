// What both programs know of an op: a problem described at run time, and instances without types.
#pragma once

#include <span>

#include "ck/core/element_type.hpp"
#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::profiler {

using core::ElementType;
using tensor_operation::device::BaseArgument;
using tensor_operation::device::BaseInvoker;
using tensor_operation::device::BaseOperator;

using Extents = std::vector<long_index_t>;

struct TensorSpec {
    std::string name;
    ElementType type;
    Extents lengths;
    Extents strides;
    /// The standard deviation of random reals in an input, chosen so that results are of order 1.
    double deviation = 1;

    int element_bytes() const { return core::facts_of(type).bytes; }
    long_index_t element_count() const;
    /// Elements from the first to the last in memory.
    long_index_t span() const;
    long_index_t offset(const Extents& index) const;
    /// The index of element number `ordinal`, counting with the last dimension fastest.
    Extents index_of(long_index_t ordinal) const;
};

/// Device addresses of a problem's tensors.
struct Pointers {
    std::vector<const void*> inputs;
    void* output;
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

class Pattern;

class Problem {
  public:
    virtual ~Problem() = default;

    virtual std::vector<TensorSpec> inputs() const = 0;
    /// Its last dimension is contiguous.
    virtual TensorSpec output() const = 0;
    virtual double flops() const = 0;
    /// The factory's list, which is empty if the types are not built.
    virtual std::vector<Instance> instances() const = 0;
    /// One element of the output, in f64 and by the textbook formula.
    virtual double expected(std::span<const Pattern> inputs, const Extents& index) const = 0;
    /// What CK's profiler prints before the figures of the best instance.
    virtual std::string summary_heading() const { return "Best Perf: "; }
};

/// The least traffic that `problem` needs: a broadcast element counts once.
double bytes_moved(const Problem& problem);

/// The instances of `problem`. Throws if none is built.
std::vector<Instance> built_instances(const Problem& problem);

/// Throws unless one of `instances` has `filter` in its name.
void require_named_like(const std::vector<Instance>& instances, const std::string& filter);

}  // namespace ck::profiler
