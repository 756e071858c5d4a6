// The operator and invoker that every host reference shares.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::host {

/// `Problem` is a BaseArgument with a `kName`, a `refusal()` that is empty if all is well, and a
/// `compute()`.
template <class Problem>
struct ReferenceOperator : device::BaseOperator {
    using Argument = Problem;

    /// Computes on the host, once, and returns 0.
    struct Invoker : device::BaseInvoker {
        float Run(const Argument& argument) { return Run(&argument); }

        float Run(const device::BaseArgument* argument,
                  const StreamConfig& /*config*/ = {}) override {
            if (const std::string reason = refusal(argument); !reason.empty()) {
                throw std::runtime_error(std::string(Argument::kName) + ": " + reason);
            }
            static_cast<const Argument*>(argument)->compute();
            return 0;
        }
    };

    static Invoker MakeInvoker() { return {}; }
    static std::unique_ptr<device::BaseInvoker> MakeInvokerPointer() {
        return std::make_unique<Invoker>();
    }

    std::string GetTypeString() const override { return Argument::kName; }
    std::string GetRefusalReason(const device::BaseArgument* argument) const override {
        return refusal(argument);
    }

  private:
    static std::string refusal(const device::BaseArgument* argument) {
        const auto* problem = dynamic_cast<const Argument*>(argument);
        return problem != nullptr ? problem->refusal()
                                  : "the argument is null, or another kind of op made it";
    }
};

}  // namespace ck::tensor_operation::host
