#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "gemm/signatures/interface.hpp"

namespace ck::test {

template <class AL, class BL, class CL, class A, class B, class C, class COp>
struct Interface<device::DeviceBatchedGemm<AL, BL, CL, A, B, C, Pass, Pass, COp>>
    : DescribedWithoutDs<Kind::Batched, AL, BL, CL, A, B, C, COp> {
    static constexpr Signature kSignature = Interface::signature("Batched", {.batch = 1});
    static auto make_argument(auto& op, const Arguments& x, COp c_op) {
        return op.MakeArgumentPointer(x.a, x.b, x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      x.stride_e, x.batch_stride_a, x.batch_stride_b,
                                      x.batch_stride_e, x.batch, {}, {}, c_op);
    }
};

namespace {

template <class AL, class BL, class A, class B = A, class C = Output<A>, class CL = Row,
          class COp = Pass>
using Batched = device::DeviceBatchedGemm<AL, BL, CL, A, B, C, Pass, Pass, COp>;

template <class T>
void add_two_layouts(Registry& registry) {
    add<Batched<Row, Col, T>>(registry);
    add<Batched<Col, Row, T>>(registry);
}

}  // namespace

void add_batched_gemms(Registry& registry) {
    add_four_layouts<Batched, F16>(registry);
    add_four_layouts<Batched, float>(registry);
    add_two_layouts<BF16>(registry);
    add_two_layouts<double>(registry);
    add_two_layouts<I8>(registry);
    add_two_layouts<f8_t>(registry);
    add_two_layouts<bf8_t>(registry);
    add<Batched<Row, Row, I8, I8, I8>>(registry);
    add<Batched<Row, Col, F16, F16, F16, Col, op::FastGelu>>(registry, op::FastGelu::name);
    add<Batched<Row, Row, F16, f8_t>>(registry);
}

}  // namespace ck::test
