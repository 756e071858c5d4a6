// Single GEMMs whose tensors have other types than the usual ones.
#include "gemm/signatures/gemm_interfaces.hpp"

namespace ck::test {
namespace {

template <class AL, class BL, class A, class B, class Compute = F16>
using SplitK = DeviceGemmSplitK<AL, BL, Row, A, B, F16, Pass, Pass, Pass, Compute>;

template <class A, class B, class Ds, class E, class CDEOp, class DsL = Rows<CDEOp>, class BL = Col>
using WithDs = DeviceGemmMultipleD<Row, BL, DsL, Row, A, B, Ds, E, Pass, Pass, CDEOp>;

using Scales = Tuple<float, float>;

void add_mixed_factors(Registry& registry) {
    add_four_layouts<Gemm, F16, f8_t, F16>(registry);
    add_four_layouts<SplitK, f8_t, F16>(registry);
    add_four_layouts<SplitK, F16, F16, f8_t>(registry);
    add_four_layouts<Gemm, F16, I8, F16>(registry);
    add_four_layouts<Gemm, BF16, I8, BF16>(registry);
    add<Gemm<Row, Col, f8_t, bf8_t, F16>>(registry);
    add<Gemm<Col, Row, bf8_t, f8_t, BF16>>(registry);
    add<WithDs<F16, f8_t, Scales, F16, op::MultiplyAdd>>(registry);
    for (const char* name : {"Add", "AddRelu", "AddSilu", "AddFastGelu"}) {
        add<Fused<Row, Row, Tuple<Row>, F16, I8, F16, AnySteps<1>>>(registry, name);
        add<Fused<Row, Row, Tuple<Row>, BF16, I8, BF16, AnySteps<1>>>(registry, name);
    }
}

void add_other_outputs(Registry& registry) {
    add_four_layouts<Gemm, I8, I8, I8>(registry);
    add_four_layouts<Gemm, f8_t, f8_t, f8_t>(registry);
    add<Gemm<Row, Col, bf8_t, bf8_t, bf8_t>>(registry);
    add<Gemm<Row, Col, f8_t, f8_t, F16>>(registry);
    add<Gemm<Row, Col, f8_t, f8_t, float>>(registry);
    add<Gemm<Row, Col, F16, F16, float>>(registry);
    add<Gemm<Row, Row, F16, F16, f8_t>>(registry);
    add<Gemm<Col, Row, BF16, BF16, float, Col>>(registry);
    add<Gemm<Row, Col, float, float, BF16>>(registry);
    add<Gemm<Row, Col, double, double, float>>(registry);
}

void add_other_ds(Registry& registry) {
    using Headline = op::AddAddFastGelu;
    using Scaled = op::MultiplyMultiply;
    add<WithDs<F16, F16, Tuple<float, BF16>, F16, Headline>>(registry, Headline::name);
    add<WithDs<F16, F16, Tuple<I8, float>, float, op::AddAdd>>(registry);
    add<WithDs<BF16, BF16, Tuple<I32, f8_t>, BF16, op::AddMultiply>>(registry);
    add<WithDs<float, float, Tuple<F16, float>, float, op::AddReluAdd, Tuple<Col, Row>>>(registry);
    add<WithDs<f8_t, f8_t, Scales, f8_t, op::MultiplyAdd>>(registry);
    add<WithDs<f8_t, f8_t, Scales, F16, Scaled, Tuple<Col, Row>>>(registry);
    add<WithDs<I8, I8, Scales, BF16, Scaled, Tuple<Row, Col>>>(registry);
    add<DeviceGemmMultipleDSplitK<Row, Col, Tuple<Row, Col>, Row, f8_t, f8_t, Scales, BF16, Pass,
                                  Pass, Scaled>>(registry);
    using ScalesAndBias = Tuple<float, float, BF16>;
    using Dequantised = DequantiseAddFastGelu;
    add<WithDs<f8_t, f8_t, ScalesAndBias, BF16, Dequantised, Tuple<Col, Row, Row>>>(registry);
    add<WithDs<I8, I8, ScalesAndBias, BF16, Dequantised, Tuple<Row, Col, Row>>>(registry);
    add<WithDs<bf8_t, bf8_t, Tuple<float, F16>, F16, op::MultiplyAdd, Tuple<Col, Row>>>(registry);
    add<WithDs<I8, I8, Tuple<float, F16>, F16, op::MultiplyAdd>>(registry);
    add<WithDs<I8, I8, Tuple<F16, F16>, F16, op::AddReluAdd>>(registry);
    add<WithDs<I8, I8, Tuple<I8, I8>, I8, Headline>>(registry);
    add<WithDs<I8, I8, Tuple<I8>, I8, op::Bilinear, Tuple<Row>, Row>>(registry);
}

void add_requantising(Registry& registry) {
    for_each_requantising_functor(
        [&]<class F>(const F& /*functor*/, Formula /*formula*/, const char* /*variant*/ = "") {
            constexpr std::string_view kRoles = kOperandRoles<F>;
            using One = Tuple<std::conditional_t<kRoles == "b", I32, float>>;
            using Some = std::conditional_t<kRoles == "bs", Tuple<I32, float>, One>;
            add<WithDs<I8, I8, std::conditional_t<kRoles.empty(), Tuple<>, Some>, I8, F>>(registry);
        });
}

}  // namespace

void add_gemms_of_mixed_types(Registry& registry) {
    add_mixed_factors(registry);
    add_other_outputs(registry);
    add_other_ds(registry);
    add_requantising(registry);
}

}  // namespace ck::test
