// The factory, and everything that a client expects a factory header to bring in.
#pragma once

#include "ck/ck.hpp"
#include "ck/host_utility/hip_check_error.hpp"
#include "ck/tensor_operation/gpu/device/gemm_specialization.hpp"
#include "ck/tensor_operation/gpu/device/tensor_layout.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ck/utility/data_type.hpp"
#include "ck/utility/reduction_enums.hpp"
#include "ck/utility/tuple.hpp"
#include "ck/utility/type_convert.hpp"

namespace ck::tensor_operation::device::instance {

/// `GetInstances()` returns a fresh `std::vector<std::unique_ptr<DeviceOp>>`, in the same order on
/// every call. Instance 0 takes every valid problem and picks a kernel for it. The list is empty
/// for types, layouts or functors that are not built. Each op's header under gpu/ defines this.
template <class DeviceOp, class Tag = void>
struct DeviceOperationInstanceFactory;

}  // namespace ck::tensor_operation::device::instance
