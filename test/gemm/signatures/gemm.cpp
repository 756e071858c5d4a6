// Single GEMMs whose tensors have the usual types.
#include "gemm/signatures/gemm_interfaces.hpp"

namespace ck::test {
namespace {

template <class AL, class BL, class T, class CDEOp, class DsL = Rows<CDEOp>, class EL = Row>
using Usual = Fused<AL, BL, DsL, T, T, Output<T>, CDEOp, EL>;

template <class T>
void add_column_major_ds(Registry& registry) {
    add<Usual<Row, Col, T, AnySteps<1>, Tuple<Col>>>(registry);
    add<Usual<Row, Col, T, AnySteps<2>, Tuple<Col, Row>>>(registry);
    add<Usual<Row, Row, T, AnySteps<2>, Tuple<Row, Col>>>(registry);
}

/// Every functor, and two of them in every layout.
template <class T>
void add_type(Registry& registry) {
    const char* const headline = "AddAddFastGelu";
    add_four_layouts<Gemm, T, T, Output<T>>(registry);
    add_four_layouts<Usual, T, AnySteps<2>>(registry, headline);
    add<Usual<Row, Col, T, AnySteps<0>>>(registry);
    add<Usual<Row, Col, T, AnySteps<1>>>(registry);
    add<Usual<Row, Row, T, AnySteps<1>>>(registry, "Add");
    add<Usual<Row, Col, T, AnySteps<2>>>(registry);
    add<Usual<Row, Col, T, AnySteps<3>>>(registry);
    add<Usual<Row, Col, T, AnySteps<5>>>(registry);
    add_column_major_ds<T>(registry);
    add<Usual<Col, Col, T, AnySteps<2>, Tuple<Row, Col>, Col>>(registry, headline);
    add<Usual<Col, Row, T, AnySteps<5>, Tuple<Row, Col, Col, Row, Col>>>(registry);
}

template <class... Ts>
void add_types(Registry& registry) {
    (add_type<Ts>(registry), ...);
}

/// How a functor's type, a layout or an interface reaches the library depends on no element type,
/// so f16 alone has them all.
void add_f16(Registry& registry) {
    add_four_layouts<Gemm, F16, F16, F16>(registry);
    add_four_layouts<Gemm, F16, F16, F16, Col>(registry);
    add<DeviceGemm<Row, Col, Row, F16, F16, F16, Pass, Pass, op::FastGelu>>(registry);
    add_four_layouts<Usual, F16, op::FastGelu>(registry);
    add_four_layouts<Usual, F16, op::AddFastGelu>(registry);
    add_four_layouts<Usual, F16, op::AddAddFastGelu>(registry);
    for_each_other_functor(
        [&]<class F>(const F& /*functor*/, Formula /*formula*/, const char* /*variant*/ = "") {
            add<Usual<Row, Col, F16, F>>(registry);
        });
    add<Usual<Row, Row, F16, op::Add>>(registry);

    using Headline = op::AddAddFastGelu;
    add_column_major_ds<F16>(registry);
    add<Usual<Row, Col, F16, Headline, Tuple<Col, Col>, Col>>(registry, Headline::name);
    add<Usual<Col, Col, F16, Headline, Tuple<Row, Col>, Col>>(registry, Headline::name);
    add<Usual<Col, Row, F16, FiveOperands, Tuple<Row, Col, Col, Row, Col>>>(registry);

    add<DeviceGemmSplitK<Row, Col, Row, F16, F16, F16, Pass, Pass, Pass>>(registry);
    add<DeviceGemmV2<Col, Row, Row, F16, F16, F16, Pass, Pass, Pass>>(registry);
    add<DeviceGemmStreamK<Row, Row, Row, F16, F16, F16, Pass, Pass, Pass>>(registry);
    add<DeviceGemmMultipleDSplitK<Row, Col, Tuple<Row, Col>, Row, F16, F16, Tuple<F16, F16>, F16,
                                  Pass, Pass, op::MultiplyMultiply>>(registry);
}

}  // namespace

void add_gemms(Registry& registry) {
    add_f16(registry);
    add_types<BF16, float, double, I8, f8_t, bf8_t>(registry);
    add<DeviceGemmV2<Col, Col, Row, BF16, BF16, BF16, Pass, Pass, Pass>>(registry);
    add<DeviceGemmSplitK<Col, Row, Row, float, float, float, Pass, Pass, Pass>>(registry);
}

}  // namespace ck::test
