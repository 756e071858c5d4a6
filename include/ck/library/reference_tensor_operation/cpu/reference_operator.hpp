// The operator, argument and invoker that every host reference shares.
#pragma once

#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::tensor_operation::host {

/// `Op` adds a `kName` and a `MakeArgument`. An argument refers to its tensors, which must outlive
/// it.
template <class Op, class Interface = device::BaseOperator>
struct ReferenceOperator : Interface {
    struct Argument final : device::BaseArgument {
        Argument(std::function<std::string()> check, std::function<void()> work)
            : refusal(std::move(check)), compute(std::move(work)) {}

        /// Empty if all is well.
        std::function<std::string()> refusal;
        std::function<void()> compute;
    };

    /// Computes on the host, once, and returns 0.
    struct Invoker : device::BaseInvoker {
        float Run(const Argument& argument) { return Run(&argument); }

        float Run(const device::BaseArgument* argument,
                  const StreamConfig& /*config*/ = {}) override {
            if (const std::string reason = refusal(argument); !reason.empty()) {
                throw std::runtime_error(std::string(Op::kName) + ": " + reason);
            }
            static_cast<const Argument*>(argument)->compute();
            return 0;
        }
    };

    static Invoker MakeInvoker() { return {}; }
    /// A template, so that it overrides nothing in the interface.
    template <class = void>
    static std::unique_ptr<device::BaseInvoker> MakeInvokerPointer() {
        return std::make_unique<Invoker>();
    }

    std::string GetTypeString() const override { return Op::kName; }
    std::string GetRefusalReason(const device::BaseArgument* argument) const override {
        return refusal(argument);
    }

  protected:
    /// For a `problem` with a `refusal(output)` and a `compute(output)`.
    template <class Problem, class Output>
    static Argument argument_for(const Problem& problem, Output& output) {
        return {[problem, &output] { return problem.refusal(output); },
                [problem, &output] { problem.compute(output); }};
    }

  private:
    static std::string refusal(const device::BaseArgument* argument) {
        const auto* own = dynamic_cast<const Argument*>(argument);
        return own != nullptr ? own->refusal()
                              : "the argument is null, or another kind of op made it";
    }
};

}  // namespace ck::tensor_operation::host
