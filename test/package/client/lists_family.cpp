// Asks each factory of the GEMM family for f16 instances, which it must have just when f16 is
// built, and for a signature that can have none.
#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_bias_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_c_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction_bilinear.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_gemm_mean_squaremean_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_add_relu_add_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_bias_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm_fastgelu.hpp"

#include "lists.hpp"

namespace {

using namespace ck::tensor_operation::device;
using namespace ck::tensor_operation::element_wise;
using ck::Tuple;
using F16 = ck::half_t;

constexpr bool kHasF16 = IS_ON(CK_ENABLE_FP16);

/// Every op that takes a functor, with `Unary` if it has no D and `Binary` if it has one.
template <class Unary, class Binary>
bool family_lists(bool expected) {
    using Ds = Tuple<F16>;
    const std::array results{
        lists<DeviceBatchedGemm<Row, Col, Row, F16, F16, F16, Pass, Pass, Unary>>("batched",
                                                                                  expected),
        lists<DeviceGroupedGemm<Row, Col, Tuple<>, Row, F16, F16, Tuple<>, F16, Pass, Pass, Unary>>(
            "grouped", expected),
        lists<DeviceGroupedGemmSplitK<Row, Col, Tuple<Row>, Row, F16, F16, Ds, F16, Pass, Pass,
                                      Binary>>("grouped split-K", expected),
        lists<DeviceGemmBiasCPermute<Pass, Pass, Binary>>("bias and permute", expected),
        lists<DeviceBatchedGemmEPermute<Row, Col, Row, F16, F16, F16, Pass, Pass, Unary>>(
            "E permute", expected),
        lists<DeviceBatchedGemmCPermute<Pass, Pass, Unary>>("C permute", expected),
        lists<DeviceGemmMultipleDLayernorm<Row, Col, Tuple<Row>, Row, F16, F16, Ds, F16, F16, F16,
                                           Pass, Pass, Binary, Unary>>("layernorm", expected),
        lists<DeviceCGemm<Pass, Pass, Unary>>("complex", expected),
        lists<DeviceContractionMultipleD<2, 2, 2, F16, F16, Ds, F16, Pass, Pass, Binary, float>>(
            "contraction", expected),
        lists<DeviceBatchedContractionMultipleD<1, 2, 3, 1, F16, F16, Tuple<>, F16, Pass, Pass,
                                                Unary>>("batched contraction", expected),
    };
    return std::count(results.begin(), results.end(), false) == 0;
}

}  // namespace

int main() {
    using instance::GemmReduceSignature;
    using instance::GemmSignature;
    bool right = family_lists<Pass, Add>(kHasF16);
    right &= lists<DeviceGemmReduce<0, 2>>("reduce", kHasF16);
    right &= lists<DeviceGemmReduce<0, 2>, GemmReduceSignature<Pass>>("plain sums", kHasF16);
    right &= has_size(
        "reduce with a bias",
        instance::get_device_gemm_add_add_mean_squaremean_instances<F16, F16, F16, Row, Col, Row>()
            .size(),
        kHasF16);

    right &= family_lists<FunctorWithoutSteps, FunctorWithoutSteps>(false);
    right &= lists<DeviceGemmReduce<0, 1>>("one reduction", false);
    right &= lists<DeviceGemmReduce<2, 2>>("reduce with two Ds", false);
    right &=
        lists<DeviceCGemm<Pass, Pass, Pass>, GemmSignature<ck::bhalf16_t>>("a vector type", false);
    right &= lists<DeviceGemmSplitK<Row, Col, Row, F16, F16, F16, Pass, Pass, Pass, ck::bhalf16_t>>(
        "a vector compute type", false);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
