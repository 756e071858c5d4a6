// Contractions, and the GEMMs with a permuted output.
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_bias_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_c_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction_bilinear.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_bias_e_permute.hpp"
#include "gemm/signatures/interface.hpp"

namespace ck::test {
namespace {

using Sizes = std::vector<index_t>;

Sizes each(index_t Axis::* member, const Axes& axes) {
    Sizes sizes;
    for (const auto* part : {&axes.batch, &axes.rows, &axes.columns}) {
        for (const Axis& axis : *part) sizes.push_back(axis.*member);
    }
    return sizes;
}

template <std::size_t kDs>
std::array<Sizes, kDs> each_of_ds(index_t Axis::* member, const Arguments& x) {
    std::array<Sizes, kDs> sizes;
    for (std::size_t d = 0; d < sizes.size(); ++d) sizes[d] = each(member, x.d_axes[d]);
    return sizes;
}

/// An aggregate of a tensor's lengths, and then its strides.
template <class Desc, std::size_t... kModes>
Desc desc_of(const Axes& axes, std::index_sequence<kModes...> /*modes*/) {
    Sizes lengths = each(&Axis::length, axes);
    Sizes strides = each(&Axis::stride, axes);
    // Spoilt axes may be too few.
    for (Sizes* list : {&lengths, &strides}) list->resize(sizeof...(kModes));
    return {lengths[kModes]..., strides[kModes]...};
}

template <class Desc>
Desc desc_of(const Axes& axes) {
    return desc_of<Desc>(axes, std::make_index_sequence<sizeof(Desc) / sizeof(Axis)>{});
}

template <class A, class B, class Ds, class E, class CDEOp>
struct DescribedContraction
    : Described<Kind::Contraction, Strided, Strided, typename Repeated<Strided, Ds>::Type, Strided,
                A, B, Ds, E, CDEOp> {
    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        constexpr std::size_t kCount = Ds::Size();
        constexpr auto kLength = &Axis::length;
        constexpr auto kStride = &Axis::stride;
        const Axes b{x.b_axes.batch, x.b_axes.columns, x.b_axes.rows};
        return op.MakeArgumentPointer(x.a, x.b, first<kCount>(x.ds), x.e, each(kLength, x.a_axes),
                                      each(kStride, x.a_axes), each(kLength, b), each(kStride, b),
                                      each_of_ds<kCount>(kLength, x),
                                      each_of_ds<kCount>(kStride, x), each(kLength, x.e_axes),
                                      each(kStride, x.e_axes), {}, {}, cde_op);
    }
};

}  // namespace

template <index_t kRank, class A, class B, class Ds, class E, class CDEOp, class Compute>
struct Interface<device::DeviceContractionMultipleD<kRank, kRank, kRank, A, B, Ds, E, Pass, Pass,
                                                    CDEOp, Compute>>
    : DescribedContraction<A, B, Ds, E, CDEOp> {
    static constexpr Signature kSignature = [] {
        Signature signature = Interface::signature(kRank == 2 ? "Contraction" : "Contraction6",
                                                   {0, kRank, kRank, kRank});
        signature.compute = core::kElementType<Compute>;
        return signature;
    }();
};

template <index_t kG, index_t kM, index_t kN, index_t kK, class A, class B, class Ds, class E,
          class CDEOp>
struct Interface<
    device::DeviceBatchedContractionMultipleD<kG, kM, kN, kK, A, B, Ds, E, Pass, Pass, CDEOp>>
    : DescribedContraction<A, B, Ds, E, CDEOp> {
    static constexpr Signature kSignature =
        Interface::signature("BatchedContraction", {kG, kM, kN, kK});
};

template <class AL, class BL, class A, class B, class E, class CDEOp>
struct Interface<device::DeviceBatchedGemmEPermute<AL, BL, Row, A, B, E, Pass, Pass, CDEOp>>
    : DescribedWithoutDs<Kind::Permuted, AL, BL, Strided, A, B, E, CDEOp> {
    static constexpr Signature kSignature = Interface::signature("EPermute", {.batch = 2});
    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        return op.MakeArgumentPointer(x.a, x.b, x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      x.batch_stride_a, x.batch_stride_b,
                                      desc_of<device::BatchedGemmEPermuteDesc>(x.e_axes), x.batch,
                                      {}, {}, cde_op);
    }
};

using CPermute = device::DeviceBatchedGemmCPermute<Pass, Pass, Pass>;

template <class A, class B, class C, class AL, class BL>
struct Interface<CPermute, GemmSignature<A, B, C, AL, BL>>
    : DescribedWithoutDs<Kind::Permuted, AL, BL, Strided, A, B, C, Pass> {
    static constexpr Signature kSignature = [] {
        Signature signature = Interface::signature("CPermute", {.batch = 2});
        signature.has_adjacent_batches = true;
        return signature;
    }();
    static auto make_argument(auto& op, const Arguments& x, Pass pass) {
        return op.MakeArgumentPointer(x.a, x.b, x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      desc_of<device::BatchedGemmCPermuteDesc>(x.e_axes), pass,
                                      pass, pass, x.batch);
    }
};

using BiasPermute = device::DeviceGemmBiasCPermute<Pass, Pass, op::Add>;

template <class A, class B, class E, class AL, class BL>
struct Interface<BiasPermute, GemmSignature<A, B, E, AL, BL>>
    : Described<Kind::Permuted, AL, BL, Tuple<Strided>, Strided, A, B, Tuple<E>, E, op::Add> {
    static constexpr Signature kSignature = Interface::signature("BiasPermute", {.m = 3, .n = 2});
    static auto make_argument(auto& op, const Arguments& x, op::Add add) {
        using Desc = device::DEGridDesc_M0_M1_M2_N0_N1;
        return op.MakeArgumentPointer(x.a, x.b, x.ds[0], x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                      desc_of<Desc>(x.d_axes[0]), desc_of<Desc>(x.e_axes), {}, {},
                                      add);
    }
};

/// With no tag, these two are f16 with a row-major A and a column-major B.
template <>
struct Interface<CPermute> : Interface<CPermute, GemmSignature<>> {};
template <>
struct Interface<BiasPermute> : Interface<BiasPermute, GemmSignature<>> {};

namespace {

template <index_t kRank, class T, class Compute = T>
using Bilinear = device::DeviceContractionMultipleD<kRank, kRank, kRank, T, T, Tuple<T>, T, Pass,
                                                    Pass, op::Bilinear, Compute>;

template <index_t kRank, class T, class Compute = T>
using Scale = device::DeviceContractionMultipleD<kRank, kRank, kRank, T, T, Tuple<>, T, Pass, Pass,
                                                 op::Scale, Compute>;

template <class AL, class BL, class T>
using EPermute = device::DeviceBatchedGemmEPermute<AL, BL, Row, T, T, T, Pass, Pass, Pass>;

}  // namespace

void add_contractions(Registry& registry) {
    const char* const bilinear = op::Bilinear::name;
    add<Bilinear<2, float>>(registry);
    add<Bilinear<6, float>>(registry, bilinear);
    add<Scale<2, float>>(registry);
    add<Bilinear<2, float, F16>>(registry, bilinear);
    add<Scale<6, float, BF16>>(registry);
    add<Bilinear<2, double>>(registry, bilinear);
    add<Scale<6, double>>(registry);
    add<Bilinear<2, double, float>>(registry, bilinear);
    add<Bilinear<2, F16>>(registry, bilinear);
    add<Scale<6, F16, float>>(registry);
    add<Bilinear<2, BF16>>(registry, bilinear);
    add<Bilinear<6, BF16, float>>(registry, bilinear);
    add<device::DeviceBatchedContractionMultipleD<1, 2, 3, 1, F16, F16, Tuple<F16>, F16, Pass, Pass,
                                                  op::Add>>(registry);
    add<device::DeviceBatchedContractionMultipleD<3, 2, 1, 2, float, float, Tuple<float, float>,
                                                  float, Pass, Pass, op::AddReluAdd>>(registry);

    add<EPermute<Row, Col, F16>>(registry);
    add<EPermute<Col, Row, F16>>(registry);
    add<EPermute<Row, Col, float>>(registry);
    add<CPermute>(registry);
    add<CPermute, GemmSignature<float, float, float, Col, Row>>(registry);
    add<BiasPermute>(registry);
    add<BiasPermute, GemmSignature<float, float, float, Col, Row>>(registry);
}

}  // namespace ck::test
