// Elementwise ops and pooling.
#pragma once

#include <utility>

#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"
#include "ops/op.hpp"

namespace ck::profiler {

std::vector<Op> elementwise_ops();
std::vector<Op> pooling_ops();

/// The factory's list. `make_argument(op, pointers)` describes the problem to one of them.
template <class DeviceOp, class MakeArgument>
std::vector<Instance> instances_of(const MakeArgument& make_argument) {
    std::vector<Instance> instances;
    for (auto& listed : tensor_operation::device::instance::DeviceOperationInstanceFactory<
             DeviceOp>::GetInstances()) {
        DeviceOp* op = listed.get();
        instances.push_back({.op = std::shared_ptr<BaseOperator>(listed.release()),
                             .invoker = op->MakeInvokerPointer(),
                             .make_argument = [=](const Pointers& pointers) {
                                 return make_argument(*op, pointers);
                             }});
    }
    return instances;
}

/// For CK's interfaces. Throws if it does not fit.
inline index_t as_index(long_index_t stride) {
    if (std::in_range<index_t>(stride)) return static_cast<index_t>(stride);
    throw std::runtime_error("a stride is " + std::to_string(stride) +
                             ", which does not fit in 32 bits");
}

}  // namespace ck::profiler
