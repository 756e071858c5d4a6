// Asks the factory for GEMMs that are built and GEMMs that are not. All must link, and a list must
// be empty just when ck/config.h says so.
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"

#include "lists.hpp"

template <class A, class B = A, class C = A, class Layout = Row, class Op = Pass>
using Gemm = ck::tensor_operation::device::DeviceGemm<Layout, Row, Row, A, B, C, Pass, Pass, Op>;

int main() {
    using F16 = ck::half_t;
    bool right = lists<Gemm<F16>>("f16", IS_ON(CK_ENABLE_FP16));
    right &= lists<Gemm<ck::bhalf_t>>("bf16", IS_ON(CK_ENABLE_BF16));
    right &= lists<Gemm<float>>("f32", IS_ON(CK_ENABLE_FP32));
    right &= lists<Gemm<double>>("f64", IS_ON(CK_ENABLE_FP64));
    right &= lists<Gemm<std::int8_t>>("i8", IS_ON(CK_ENABLE_INT8));
    right &= lists<Gemm<ck::f8_t>>("f8", IS_ON(CK_ENABLE_FP8));
    right &= lists<Gemm<ck::bf8_t>>("bf8", IS_ON(CK_ENABLE_BF8));
    right &= lists<Gemm<F16, ck::f8_t>>("f16 times f8", IS_ON(CK_ENABLE_FP8));

    right &= lists<Gemm<ck::bhalf16_t>>("a vector type", false);
    right &=
        lists<Gemm<F16, F16, F16, ck::tensor_layout::convolution::NHWC>>("an image layout", false);
    right &= lists<Gemm<F16, F16, F16, Row, FunctorWithoutSteps>>("a functor without steps", false);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
