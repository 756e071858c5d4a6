// Checks that a list of instances is empty just when it should be. Needs no device.
#pragma once

#include "ck/library/tensor_operation_instance/device_operation_instance_factory.hpp"

using Row = ck::tensor_layout::gemm::RowMajor;
using Col = ck::tensor_layout::gemm::ColumnMajor;
using Pass = ck::tensor_operation::element_wise::PassThrough;

struct FunctorWithoutSteps {};

// The switches of ck/config.h are defined as 1, or not at all.
#define SPELLING(text) #text
#define IS_ON(name) (SPELLING(name)[0] == '1')

inline bool has_size(const char* what, std::size_t size, bool expected) {
    const bool right = (size > 0) == expected;
    std::printf("%s: %zu instances%s\n", what, size, right ? "" : ", which is wrong");
    return right;
}

template <class DeviceOp, class Tag = void>
bool lists(const char* what, bool expected) {
    using ck::tensor_operation::device::instance::DeviceOperationInstanceFactory;
    return has_size(what, DeviceOperationInstanceFactory<DeviceOp, Tag>::GetInstances().size(),
                    expected);
}
