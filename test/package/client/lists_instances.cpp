// Asks the factory for ops that are built and ops that are not. All must link, and a list must be
// empty just when ck/config.h says so. Needs no device.
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"

namespace {

using ck::tensor_operation::element_wise::PassThrough;
using Row = ck::tensor_layout::gemm::RowMajor;

struct FunctorWithoutSteps {};

template <class Data, class Layout = Row, class Op = PassThrough>
bool lists(const char* what, bool expected) {
    namespace device = ck::tensor_operation::device;
    using DeviceOp =
        device::DeviceGemm<Layout, Row, Row, Data, Data, Data, PassThrough, PassThrough, Op>;
    const auto ops = device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances();
    const bool right = ops.empty() != expected;
    std::printf("%s: %zu instances%s\n", what, ops.size(), right ? "" : ", which is wrong");
    return right;
}

}  // namespace

int main() {
    bool right = true;
#ifdef CK_ENABLE_FP16
    right &= lists<ck::half_t>("f16", true);
#else
    right &= lists<ck::half_t>("f16", false);
#endif
#ifdef CK_ENABLE_BF16
    right &= lists<ck::bhalf_t>("bf16", true);
#else
    right &= lists<ck::bhalf_t>("bf16", false);
#endif
#ifndef CK_ENABLE_FP32
    right &= lists<float>("f32", false);
#endif
    right &= lists<ck::bhalf16_t>("a vector type", false);
    right &= lists<ck::half_t, ck::tensor_layout::convolution::NHWC>("an image layout", false);
    right &= lists<ck::half_t, Row, FunctorWithoutSteps>("a functor without steps", false);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
