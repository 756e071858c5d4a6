// Dresses the library's instances in CK's interfaces. An op adds only its `MakeArgumentPointer`.
#pragma once

#include "ck/core/instance.hpp"
#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::device::instance {

template <class Problem>
struct ProblemArgument final : BaseArgument {
    explicit ProblemArgument(const Problem& described) : problem(described) {}

    static constexpr const char* kForeign = "the argument is null, or another kind of op made it";

    /// The problem in `argument`, or null.
    static const Problem* unwrap(const BaseArgument* argument) {
        const auto* self = dynamic_cast<const ProblemArgument*>(argument);
        return self != nullptr ? &self->problem : nullptr;
    }

    Problem problem;
};

template <class Problem>
class InstanceInvoker final : public BaseInvoker {
  public:
    explicit InstanceInvoker(const core::Instance<Problem>& instance) : instance_(&instance) {}

    float Run(const BaseArgument* argument, const StreamConfig& config = {}) override {
        const Problem* problem = ProblemArgument<Problem>::unwrap(argument);
        if (problem == nullptr) throw std::runtime_error(ProblemArgument<Problem>::kForeign);
        return instance_->run(*problem, argument->p_workspace_, config);
    }

  private:
    const core::Instance<Problem>* instance_;
};

template <class DeviceOp, class Problem>
class Adapter : public DeviceOp {
  public:
    using Interface = DeviceOp;

    explicit Adapter(const core::Instance<Problem>& instance) : instance_(&instance) {}

    std::string GetTypeString() const override { return instance_->name(); }
    std::string GetTypeIdName() const override { return GetTypeString(); }

    std::string GetRefusalReason(const BaseArgument* argument) const override {
        const Problem* problem = Argument::unwrap(argument);
        return problem != nullptr ? instance_->refusal(*problem) : Argument::kForeign;
    }

    std::string GetKernelName(const BaseArgument* argument) const override {
        const Problem* problem = Argument::unwrap(argument);
        return problem != nullptr ? instance_->kernel_name(*problem) : GetTypeString();
    }

    std::size_t GetWorkSpaceSize(const BaseArgument* argument) const override {
        const Problem* problem = Argument::unwrap(argument);
        return problem != nullptr ? instance_->workspace_bytes(*problem) : 0;
    }

    std::unique_ptr<BaseInvoker> MakeInvokerPointer() override {
        return std::make_unique<InstanceInvoker<Problem>>(*instance_);
    }

  protected:
    static std::unique_ptr<BaseArgument> argument_for(const Problem& problem) {
        return std::make_unique<Argument>(problem);
    }

  private:
    using Argument = ProblemArgument<Problem>;

    const core::Instance<Problem>* instance_;
};

/// One `OpAdapter` for each of `instances`.
template <class OpAdapter, class Instances>
auto adapt(const Instances& instances) {
    std::vector<std::unique_ptr<typename OpAdapter::Interface>> ops;
    ops.reserve(instances.size());
    for (const auto* instance : instances) ops.push_back(std::make_unique<OpAdapter>(*instance));
    return ops;
}

}  // namespace ck::tensor_operation::device::instance
