// CK's way to list the instances of DeviceGemmReduce that add a bias and a D.
#pragma once

#include "ck/library/tensor_operation_instance/gpu/gemm_reduce.hpp"

namespace ck::tensor_operation::device::instance {

/// The reduce out-ops are UnaryDivide.
template <class AData, class BData, class CData, class ALayout, class BLayout, class CLayout>
std::vector<DeviceGemmReducePtr<1, 2>> get_device_gemm_add_add_mean_squaremean_instances() {
    using Signature = GemmSignature<AData, BData, CData, ALayout, BLayout, CLayout>;
    return DeviceOperationInstanceFactory<DeviceGemmReduce<1, 2>, Signature>::GetInstances();
}

}  // namespace ck::tensor_operation::device::instance
