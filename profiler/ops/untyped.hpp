// The library's instances for a problem whose types are run-time values, which no factory takes.
#pragma once

#include "ck/core/reduction.hpp"
#include "ck/host_utility/hip_check_error.hpp"
#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "problem/problem.hpp"

namespace ck::profiler {

/// Outputs start as poison, so where a reduction reads y, each run first copies an input there.
class RefillingInvoker final : public BaseInvoker {
  public:
    RefillingInvoker(std::unique_ptr<BaseInvoker> invoker, const TensorSpec& y)
        : invoker_(std::move(invoker)), bytes_(y.span() * y.element_bytes()) {}

    float Run(const BaseArgument* argument, const StreamConfig& config) override {
        using core::Reduction;
        const Reduction& problem =
            *tensor_operation::device::instance::ProblemArgument<Reduction>::unwrap(argument);
        if (problem.formula.beta != 0) {
            HIP_CHECK_ERROR(hipMemcpyAsync(problem.data[Reduction::kY],
                                           problem.data[Reduction::kPrior], bytes_,
                                           hipMemcpyDeviceToDevice, config.stream_id_));
        }
        return invoker_->Run(argument, config);
    }

  private:
    std::unique_ptr<BaseInvoker> invoker_;
    std::size_t bytes_;
};

struct UntypedOperator : BaseOperator {
    virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
};

/// `place(pointers)` gives the problem at those addresses, and `y` is its first output.
template <class Kind, class Place>
std::vector<Instance> untyped_instances(const std::vector<const core::Instance<Kind>*>& listed,
                                        const Place& place, [[maybe_unused]] const TensorSpec& y) {
    namespace instance = tensor_operation::device::instance;
    const auto make_argument = [place](const Pointers& pointers) -> std::unique_ptr<BaseArgument> {
        return std::make_unique<instance::ProblemArgument<Kind>>(place(pointers));
    };
    std::vector<Instance> instances;
    for (const auto* one : listed) {
        const auto op = std::make_shared<instance::Adapter<UntypedOperator, Kind>>(*one);
        std::unique_ptr<BaseInvoker> invoker = op->MakeInvokerPointer();
        if constexpr (std::is_same_v<Kind, core::Reduction>)
            invoker = std::make_unique<RefillingInvoker>(std::move(invoker), y);
        instances.push_back({op, std::move(invoker), make_argument});
    }
    return instances;
}

}  // namespace ck::profiler
