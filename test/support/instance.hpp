// One entry of a factory's list, whatever its signature.
#pragma once

#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"
#include "ck/tensor_operation/gpu/device/device_base.hpp"

namespace ck::test {

using tensor_operation::device::BaseArgument;
using tensor_operation::device::BaseInvoker;
using tensor_operation::device::BaseOperator;

struct Instance {
    std::string name;
    std::unique_ptr<BaseOperator> op;
    std::unique_ptr<BaseInvoker> invoker;
};

template <class Op,
          auto kGetInstances =
              tensor_operation::device::instance::DeviceOperationInstanceFactory<Op>::GetInstances>
std::vector<Instance> instances_from() {
    std::vector<Instance> list;
    for (std::unique_ptr<Op>& op : kGetInstances()) {
        Instance& instance = list.emplace_back();
        instance.name = op->GetTypeString();
        instance.invoker = op->MakeInvokerPointer();
        instance.op.reset(op.release());
    }
    return list;
}

template <class Op>
bool lists_nothing() {
    return instances_from<Op>().empty();
}

/// For a valid problem. Instance 0 may not refuse one, so it is always run.
inline bool should_run(const Instance& instance, const BaseArgument& argument) {
    return instance.name == "auto" || instance.op->IsSupportedArgument(&argument);
}

}  // namespace ck::test
