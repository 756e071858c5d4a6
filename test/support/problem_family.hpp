// The library's own instances as CK's operators, for ops whose types are run-time values.
#pragma once

#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "support/instance.hpp"

namespace ck::test {

namespace adapters = tensor_operation::device::instance;

/// One list of instances, and the way to say a `Problem` to them.
template <class Problem>
struct ProblemFamily {
    std::string name;
    std::function<std::vector<Instance>()> instances;
    std::function<std::unique_ptr<BaseArgument>(const Instance&, const Problem&)> make_argument;

    /// Types are data to these kernels, so every build has them all.
    static bool is_built() { return true; }
};

/// `list()` gives the library's instances.
template <class Problem, class List>
ProblemFamily<Problem> core_family(std::string name, List list) {
    struct Interface : BaseOperator {
        virtual std::unique_ptr<BaseInvoker> MakeInvokerPointer() = 0;
    };
    const auto instances = [list] {
        std::vector<Instance> all;
        for (const core::Instance<Problem>* one : list()) {
            auto op = std::make_unique<adapters::Adapter<Interface, Problem>>(*one);
            std::unique_ptr<BaseInvoker> invoker = op->MakeInvokerPointer();
            all.push_back({one->name(), std::move(op), std::move(invoker)});
        }
        return all;
    };
    return {std::move(name), instances, [](const Instance& /*instance*/, const Problem& problem) {
                return std::make_unique<adapters::ProblemArgument<Problem>>(problem);
            }};
}

/// `make_argument(op, problem)` says the problem in CK's terms.
template <class Op, class Problem, class Make>
ProblemFamily<Problem> factory_family(std::string name, Make make_argument) {
    return {std::move(name), instances_from<Op>,
            [=](const Instance& instance, const Problem& problem) {
                return make_argument(static_cast<Op&>(*instance.op), problem);
            }};
}

}  // namespace ck::test
