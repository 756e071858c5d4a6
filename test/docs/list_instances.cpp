// Prints this build's back end, and then a line for each interface and type of input: the
// names of the instances that its factory lists. pages_test.py compares that with docs/ops.md.
#include <iostream>

#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_c_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/convolution_backward_data.hpp"
#include "ck/library/tensor_operation_instance/gpu/convolution_forward.hpp"
#include "ck/library/tensor_operation_instance/gpu/convolution_forward_bias_activation.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/elementwise_normalization.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_bias_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_streamk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_universal.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_data.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_weight.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_forward.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"

namespace ck::test {
namespace {

using namespace tensor_operation::device;
using namespace tensor_operation::element_wise;
using namespace tensor_layout::convolution;
using R = tensor_layout::gemm::RowMajor;
using P = PassThrough;
using None = Tuple<>;

template <auto kInstancesFor, class Types>
void print(const char* interface, const char* type, bool is_expressible, const Types& types) {
    std::cout << interface << ' ' << type;
    if (is_expressible) {
        for (const auto* one : kInstancesFor(types)) std::cout << ' ' << one->name();
    }
    std::cout << '\n';
}

/// What `GetInstances` wraps. Calling that would compile each adapter, for half a minute in all.
template <class Op, auto kInstancesFor, class Interface>
void print(const char* interface, const char* type,
           const instance::AdapterFactory<Op, kInstancesFor, Interface>& /*factory*/) {
    print<kInstancesFor>(interface, type, Op::kIsExpressible, Op::kTypes);
}

#define CK_LIST_TAGGED(Tag, Interface, ...) \
    print(#Interface, type, instance::DeviceOperationInstanceFactory<Interface<__VA_ARGS__>, Tag>{})
#define CK_LIST(...) CK_LIST_TAGGED(void, __VA_ARGS__)

template <class T>
void list(const char* type) {
    using Signature = instance::GemmSignature<T>;
    CK_LIST(DeviceGemm, R, R, R, T, T, T, P, P, P);
    CK_LIST(DeviceGemmMultipleD, R, R, None, R, T, T, None, T, P, P, P);
    CK_LIST(DeviceGemmMultipleDSplitK, R, R, None, R, T, T, None, T, P, P, P);
    CK_LIST(DeviceGemmSplitK, R, R, R, T, T, T, P, P, P);
    CK_LIST(DeviceGemmV2, R, R, R, T, T, T, P, P, P);
    CK_LIST(DeviceGemmStreamK, R, R, R, T, T, T, P, P, P);
    CK_LIST(DeviceBatchedGemm, R, R, R, T, T, T, P, P, P);
    CK_LIST(DeviceGroupedGemm, R, R, None, R, T, T, None, T, P, P, P);
    CK_LIST(DeviceGroupedGemmSplitK, R, R, None, R, T, T, None, T, P, P, P);
    CK_LIST(DeviceBatchedGemmEPermute, R, R, R, T, T, T, P, P, P);
    CK_LIST_TAGGED(Signature, DeviceBatchedGemmCPermute, P, P, P);
    CK_LIST_TAGGED(Signature, DeviceGemmBiasCPermute, P, P, Add);
    CK_LIST_TAGGED(Signature, DeviceGemmReduce, 0, 2);
    CK_LIST(DeviceGemmMultipleDLayernorm, R, R, None, R, T, T, None, float, float, T, P, P, P, P);
    CK_LIST_TAGGED(Signature, DeviceCGemm, P, P, P);
    CK_LIST(DeviceContractionMultipleD, 2, 2, 2, T, T, None, T, P, P, P);
    CK_LIST(DeviceBatchedContractionMultipleD, 1, 2, 2, 2, T, T, None, T, P, P, P);
    CK_LIST(DeviceGroupedConvFwdMultipleABD, 1, NWGC, GKXC, None, NWGK, T, T, None, T, P, P, P);
    CK_LIST(DeviceGroupedConvBwdDataMultipleD, 1, NWGK, GKXC, None, NWGC, T, T, None, T, P, P, P);
    CK_LIST(DeviceGroupedConvBwdWeight, 1, NWGC, GKXC, NWGK, T, T, T, P, P, P);
    CK_LIST(DeviceGroupedConvBwdWeightMultipleD, 1, NWGC, GKXC, NWGK, None, T, T, T, None, P, P, P);
    CK_LIST(DeviceConvFwd, 1, NWC, KXC, NWK, T, T, T, P, P, P);
    CK_LIST(DeviceConvBwdData, 1, NWC, KXC, NWK, T, T, T, P, P, P);
    if constexpr (is_same_v<T, half_t>) {
        CK_LIST(DeviceConvFwdBiasActivation, P, P, AddRelu);
        CK_LIST(DeviceConvFwdBiasActivationAdd, P, P, AddReluAdd);
    }
    CK_LIST(DeviceReduce, T, float, T, 2, 1, reduce::Add, P, P, true, false);
    CK_LIST(DeviceSoftmax, T, float, T, P, P, 2, 1);
    CK_LIST(DeviceNormalizationFwd, T, float, float, T, float, P, 2, 1);
    CK_LIST(DeviceElementwiseNormalization, Tuple<T, T>, float, float, float, T, Add, P, 2, 1);
    CK_LIST(DevicePoolFwd, 4, 2, T, T, std::int32_t, NHWC, NHWC, ReduceTensorOp::MAX, false);
    CK_LIST(DeviceElementwise, Tuple<T>, Tuple<T>, P, 1);
}

}  // namespace
}  // namespace ck::test

int main() {
    using ck::test::list;
    std::cout << CK_BACKEND_NAME " " CK_GPU_TARGETS "\n";
    list<ck::half_t>("f16");
    list<ck::bhalf_t>("bf16");
    list<float>("f32");
    list<double>("f64");
    list<std::int8_t>("i8");
    list<std::int32_t>("i32");
    list<ck::f8_t>("f8");
    list<ck::bf8_t>("bf8");
}
