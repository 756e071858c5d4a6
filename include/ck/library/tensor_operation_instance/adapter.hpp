// Dresses the library's instances in CK's interfaces. An op adds only its `MakeArgumentPointer`.
#pragma once

#include <string_view>

#include "ck/core/instance.hpp"
#include "ck/tensor_operation/gpu/device/device_base.hpp"
#include "ck/tensor_operation/gpu/element/steps.hpp"

namespace ck::tensor_operation::device::instance {

template <class Problem>
struct ProblemArgument final : BaseArgument {
    explicit ProblemArgument(Problem described) : problem(std::move(described)) {}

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
    static std::unique_ptr<BaseArgument> argument_for(Problem problem) {
        return std::make_unique<Argument>(std::move(problem));
    }

  private:
    using Argument = ProblemArgument<Problem>;

    const core::Instance<Problem>* instance_;
};

/// Keeps in `fault` the first pair of the client's values that should agree and do not. Making an
/// argument never fails: its problem carries the fault, and every instance refuses it.
inline void expect_equal(std::string& fault, std::string_view name, long_index_t value,
                         std::string_view other_name, long_index_t other_value) {
    if (value == other_value || !fault.empty()) return;
    fault.append(name).append(" is ").append(std::to_string(value)).append(", but ");
    fault.append(other_name).append(" is ").append(std::to_string(other_value));
}

/// As `expect_equal`, for the number of `entries` in one of the client's lists.
template <class List>
void expect_count(std::string& fault, std::string_view entries, const List& list,
                  std::string_view other_name, long_index_t count) {
    const auto size = static_cast<long_index_t>(list.size());
    if (size == count) return;
    expect_equal(fault, std::string("the number of ").append(entries), size, other_name, count);
}

/// A functor without steps has no instances, but a compiler may instantiate its adapter anyway.
template <class Functor>
constexpr core::Epilogue epilogue_of(const Functor& functor) {
    if constexpr (element_wise::kOperandsOf<Functor> < 0) {
        return {};
    } else {
        return functor.GetSteps().epilogue;
    }
}

/// Sizes that are far too large must reach the library, which refuses them, without overflow.
inline long_index_t saturating_product(long_index_t x, long_index_t y) {
    long_index_t product = 0;
    return __builtin_mul_overflow(x, y, &product) ? INT64_MAX : product;
}

/// A factory that wraps each of `kInstancesFor(Op::kTypes)` in the adapter `Op`. It lists nothing
/// unless `Op::kIsExpressible`: that a problem can say what the template parameters ask for.
template <class Op, auto kInstancesFor, class Interface = typename Op::Interface>
struct AdapterFactory {
    using DeviceOp = Interface;

    static std::vector<std::unique_ptr<DeviceOp>> GetInstances() {
        std::vector<std::unique_ptr<DeviceOp>> ops;
        if constexpr (Op::kIsExpressible) {
            for (const auto* one : kInstancesFor(Op::kTypes))
                ops.push_back(std::make_unique<Op>(*one));
        }
        return ops;
    }
};

}  // namespace ck::tensor_operation::device::instance
