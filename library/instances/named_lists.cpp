// The lists of instances that CK's clients declare themselves and link by name.
#include "ck/library/tensor_operation_instance/gpu/convolution_forward_bias_activation.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_reduce.hpp"

namespace ck::tensor_operation::device::instance {
namespace {

using Row = tensor_layout::gemm::RowMajor;
using Col = tensor_layout::gemm::ColumnMajor;
using Instances = std::vector<DeviceGemmReducePtr<0, 2>>;
using element_wise::PassThrough;
using element_wise::UnaryDivide;

template <class Tag = void, class DeviceOp>
void append_listed(std::vector<std::unique_ptr<DeviceOp>>& instances) {
    for (auto& instance : DeviceOperationInstanceFactory<DeviceOp, Tag>::GetInstances()) {
        instances.push_back(std::move(instance));
    }
}

template <class ReduceOutOp, class ALayout, class BLayout>
void append(Instances& instances) {
    using Tag =
        GemmReduceSignature<ReduceOutOp, GemmSignature<half_t, half_t, half_t, ALayout, BLayout>>;
    append_listed<Tag>(instances);
}

}  // namespace

void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_kn_mn_instances(
    Instances& instances) {
    append<UnaryDivide, Row, Row>(instances);
}

void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_nk_mn_instances(
    Instances& instances) {
    append<UnaryDivide, Row, Col>(instances);
}

void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_kn_mn_instances(
    Instances& instances) {
    append<UnaryDivide, Col, Row>(instances);
}

void add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_nk_mn_instances(
    Instances& instances) {
    append<UnaryDivide, Col, Col>(instances);
}

void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gkn_gmn_instances(
    Instances& instances) {
    append<PassThrough, Row, Row>(instances);
}

void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gnk_gmn_instances(
    Instances& instances) {
    append<PassThrough, Row, Col>(instances);
}

void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gkn_gmn_instances(
    Instances& instances) {
    append<PassThrough, Col, Row>(instances);
}

void add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gnk_gmn_instances(
    Instances& instances) {
    append<PassThrough, Col, Col>(instances);
}

void add_device_conv2d_fwd_xdl_c_shuffle_bias_relu_nhwc_kyxc_nhwk_f16_instances(
    std::vector<DeviceConvFwdBiasActivationPtr<PassThrough, PassThrough, element_wise::AddRelu>>&
        instances) {
    append_listed(instances);
}

void add_device_conv2d_fwd_xdl_c_shuffle_bias_relu_add_nhwc_kyxc_nhwk_f16_instances(
    std::vector<DeviceConvFwdBiasActivationAddPtr<PassThrough, PassThrough,
                                                  element_wise::AddReluAdd>>& instances) {
    append_listed(instances);
}

}  // namespace ck::tensor_operation::device::instance
