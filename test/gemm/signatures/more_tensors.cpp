// GEMM + reduce, GEMM + layernorm, and complex GEMM.
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_gemm_mean_squaremean_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_add_relu_add_layernorm.hpp"
#include "gemm/signatures/interface.hpp"

namespace ck::test {
namespace {

namespace instance = device::instance;

/// Stands for the layout of a D that takes no stride.
struct Bias {
    static constexpr const char* name = "Bias";
};

template <class OutOp, class A, class AL, class BL, class C = A, class CL = Row>
using ReduceTag = instance::GemmReduceSignature<OutOp, GemmSignature<A, A, C, AL, BL, CL>>;

}  // namespace

template <index_t kClientDs, class OutOp, class A, class AL, class BL, class C, class CL>
struct Interface<device::DeviceGemmReduce<kClientDs, 2>, ReduceTag<OutOp, A, AL, BL, C, CL>>
    : std::conditional_t<
          kClientDs == 0, DescribedWithoutDs<Kind::Reduce, AL, BL, CL, A, A, C, Pass>,
          Described<Kind::Reduce, AL, BL, Tuple<Bias, CL>, CL, A, A, Tuple<C, C>, C, op::AddAdd>> {
    static constexpr bool kDivides = is_same_v<OutOp, op::UnaryDivide>;
    static constexpr Signature kSignature = [] {
        Signature signature = Interface::signature(kDivides ? "Means" : "Sums", {.batch = 1});
        signature.has_adjacent_batches = true;
        if (kDivides) signature.divisors = {4, 7};
        return signature;
    }();

    static auto make_argument(auto& op, const Arguments& x, const auto& /*epilogue*/) {
        Pass pass;
        op::UnarySquare square;
        std::array<op::UnaryDivide, 2> divide{kSignature.divisors[0], kSignature.divisors[1]};
        std::array<void*, 2> out_ops{&pass, &pass};
        if (kDivides) out_ops = {&divide[0], &divide[1]};
        return op.MakeArgumentPointer(x.a, x.b, x.ds[0], first<kClientDs, const void*>({x.ds[1]}),
                                      x.e, x.more_outputs, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      x.stride_e, first<kClientDs, index_t>({x.stride_ds[1]}),
                                      {&pass, &pass, &pass}, first<kClientDs, void*>({&pass}),
                                      {&pass, &square}, out_ops, x.batch);
    }
};

template <class AL, class BL, class DsL, class HL, class A, class Ds, class Gamma, class H,
          class CDEOp, class HOp>
struct Interface<device::DeviceGemmMultipleDLayernorm<AL, BL, DsL, HL, A, A, Ds, Gamma, Gamma, H,
                                                      Pass, Pass, CDEOp, HOp>>
    : Described<Kind::Layernorm, AL, BL, DsL, HL, A, A, Ds, H, CDEOp> {
    static constexpr bool kGates = is_same_v<HOp, op::Silu>;
    static constexpr Signature kSignature = [] {
        Signature signature = Interface::signature(kGates ? "Layernorm Silu" : "Layernorm");
        signature.gamma = core::kElementType<Gamma>;
        if (kGates) signature.after = [](Estimate x, const Operands&) { return swish(x, 1); };
        return signature;
    }();

    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        constexpr std::size_t kCount = Ds::Size();
        return op.MakeArgumentPointer(x.a, x.b, first<kCount>(x.ds), x.more_inputs[0],
                                      x.more_inputs[1], x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      first<kCount>(x.stride_ds), x.stride_e, x.epsilon, {}, {},
                                      cde_op, {});
    }
};

template <class COp, class A, class C, class AL, class BL, class CL>
struct Interface<device::DeviceCGemm<Pass, Pass, COp>, GemmSignature<A, A, C, AL, BL, CL>>
    : DescribedWithoutDs<Kind::Complex, AL, BL, CL, A, A, C, COp> {
    static constexpr Signature kSignature = Interface::signature("Complex");
    static auto make_argument(auto& op, const Arguments& x, COp c_op) {
        return op.MakeArgumentPointer(x.a, x.more_inputs[0], x.b, x.more_inputs[1], x.e,
                                      x.more_outputs[0], x.workspace, x.m, x.n, x.k, x.stride_a,
                                      x.stride_b, x.stride_e, {}, {}, c_op, x.k_parts);
    }
};

namespace {

using Reduce = device::DeviceGemmReduce<0, 2>;
using ReducePointers = std::vector<device::DeviceGemmReducePtr<0, 2>>;

template <void (*kAppend)(ReducePointers&)>
ReducePointers appended() {
    ReducePointers list;
    kAppend(list);
    return list;
}

/// The lists that clients link by name.
template <class AL, class BL, auto kMeans, auto kBatchedSums>
void add_reduce_layout(Registry& registry) {
    add<Reduce, ReduceTag<op::UnaryDivide, F16, AL, BL>, appended<kMeans>>(registry);
    add<Reduce, ReduceTag<Pass, F16, AL, BL>, appended<kBatchedSums>>(registry);
    add<device::DeviceGemmReduce<1, 2>, ReduceTag<op::UnaryDivide, F16, AL, BL>,
        instance::get_device_gemm_add_add_mean_squaremean_instances<F16, F16, F16, AL, BL, Row>>(
        registry);
}

void add_reductions(Registry& registry) {
    using namespace instance;
    add_reduce_layout<
        Row, Row, add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_kn_mn_instances,
        add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gkn_gmn_instances>(
        registry);
    add_reduce_layout<
        Row, Col, add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_mk_nk_mn_instances,
        add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gmk_gnk_gmn_instances>(
        registry);
    add_reduce_layout<
        Col, Row, add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_kn_mn_instances,
        add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gkn_gmn_instances>(
        registry);
    add_reduce_layout<
        Col, Col, add_device_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_km_nk_mn_instances,
        add_device_batched_gemm_reduce_xdl_cshuffle_f16_f16_f16_f32_f32_gkm_gnk_gmn_instances>(
        registry);
    add<Reduce, ReduceTag<op::UnaryDivide, float, Row, Col>>(registry);
    add<Reduce, ReduceTag<Pass, float, Col, Row, BF16, Col>>(registry);
}

template <class AL, class BL, class T, class CDEOp = op::AddReluAdd, class DsL = Tuple<Row, Row>,
          class Gamma = T, class HOp = Pass, class H = T, class HL = Row>
using Layernorm =
    device::DeviceGemmMultipleDLayernorm<AL, BL, DsL, HL, T, T, typename Repeated<H, DsL>::Type,
                                         Gamma, Gamma, H, Pass, Pass, CDEOp, HOp>;

void add_layernorms(Registry& registry) {
    add_four_layouts<Layernorm, F16>(registry);
    add<Layernorm<Row, Col, BF16>>(registry);
    add<Layernorm<Row, Col, float>>(registry);
    add<Layernorm<Row, Col, F16, Pass, Tuple<>, float>>(registry);
    add<Layernorm<Row, Col, BF16, op::AddFastGelu, Tuple<Row>, F16>>(registry, "AddFastGelu");
    add<Layernorm<Row, Col, F16, Pass, Tuple<>, float, op::Silu>>(registry);
    add<Layernorm<Row, Row, BF16, op::AddMultiply, Tuple<Col, Row>, F16>>(registry);
    add<Layernorm<Row, Col, F16, op::Add, Tuple<Row>, float, Pass, float>>(registry);
    add<Layernorm<Col, Row, float, op::Add, Tuple<Col>, BF16, Pass, float, Col>>(registry);
}

template <class A, class AL, class BL, class COp = Pass, class C = Output<A>, class CL = Row>
void add_complex(Registry& registry) {
    add<device::DeviceCGemm<Pass, Pass, COp>, GemmSignature<A, A, C, AL, BL, CL>>(registry);
}

}  // namespace

void add_gemms_with_more_tensors(Registry& registry) {
    add_reductions(registry);
    add_layernorms(registry);
    add_complex<F16, Row, Col>(registry);
    add_complex<F16, Col, Row, op::Relu>(registry);
    add_complex<BF16, Row, Col>(registry);
    add_complex<float, Row, Col>(registry);
    add_complex<float, Row, Row, op::Scale, float, Col>(registry);
    add_complex<double, Row, Col>(registry);
    add_complex<I8, Row, Col>(registry);
    add_complex<I8, Col, Col, Pass, I8>(registry);
}

}  // namespace ck::test
