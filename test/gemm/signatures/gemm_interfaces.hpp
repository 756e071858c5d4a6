// The interfaces of a single GEMM.
#pragma once

#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_streamk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_universal.hpp"
#include "gemm/signatures/interface.hpp"

namespace ck::test {

using device::DeviceGemm;
using device::DeviceGemmMultipleD;
using device::DeviceGemmMultipleDSplitK;
using device::DeviceGemmSplitK;
using device::DeviceGemmStreamK;
using device::DeviceGemmV2;

template <class... Last>
auto call_without_ds(auto& op, const Arguments& x, Last... last) {
    return op.MakeArgumentPointer(x.a, x.b, x.e, x.m, x.n, x.k, x.stride_a, x.stride_b, x.stride_e,
                                  last...);
}

template <std::size_t kDs, class... Last>
auto call_with_ds(auto& op, const Arguments& x, Last... last) {
    return op.MakeArgumentPointer(x.a, x.b, first<kDs>(x.ds), x.e, x.m, x.n, x.k, x.stride_a,
                                  x.stride_b, first<kDs>(x.stride_ds), x.stride_e, last...);
}

template <class AL, class BL, class CL, class A, class B, class C, class COp>
struct Interface<DeviceGemm<AL, BL, CL, A, B, C, Pass, Pass, COp>>
    : DescribedWithoutDs<Kind::Gemm, AL, BL, CL, A, B, C, COp> {
    static constexpr Signature kSignature = Interface::signature("");
    static auto make_argument(auto& op, const Arguments& x, COp c_op) {
        return call_without_ds(op, x, Pass{}, Pass{}, c_op);
    }
};

template <class AL, class BL, class CL, class A, class B, class C, class Compute>
struct Interface<DeviceGemmSplitK<AL, BL, CL, A, B, C, Pass, Pass, Pass, Compute>>
    : DescribedWithoutDs<Kind::Split, AL, BL, CL, A, B, C, Pass> {
    static constexpr Signature kSignature = [] {
        Signature signature = Interface::signature("SplitK");
        if (!is_same_v<Compute, C>) signature.compute = core::kElementType<Compute>;
        return signature;
    }();
    static auto make_argument(auto& op, const Arguments& x, Pass pass) {
        return call_without_ds(op, x, pass, pass, pass, x.k_parts);
    }
};

template <class AL, class BL, class CL, class A, class B, class C>
struct Interface<DeviceGemmV2<AL, BL, CL, A, B, C, Pass, Pass, Pass>>
    : DescribedWithoutDs<Kind::Split, AL, BL, CL, A, B, C, Pass> {
    static constexpr Signature kSignature = Interface::signature("V2");
    static auto make_argument(auto& op, const Arguments& x, Pass pass) {
        return call_without_ds(op, x, x.k_parts, pass, pass, pass);
    }
};

template <class AL, class BL, class CL, class A, class B, class C>
struct Interface<DeviceGemmStreamK<AL, BL, CL, A, B, C, Pass, Pass, Pass>>
    : DescribedWithoutDs<Kind::Split, AL, BL, CL, A, B, C, Pass> {
    static constexpr Signature kSignature = Interface::signature("StreamK");
    static auto make_argument(auto& op, const Arguments& x, Pass pass) {
        return call_without_ds(op, x, pass, pass, pass, x.k_parts);
    }
};

template <class AL, class BL, class DsL, class EL, class A, class B, class Ds, class E, class CDEOp>
struct Interface<DeviceGemmMultipleD<AL, BL, DsL, EL, A, B, Ds, E, Pass, Pass, CDEOp>>
    : Described<Kind::Gemm, AL, BL, DsL, EL, A, B, Ds, E, CDEOp> {
    static constexpr Signature kSignature = Interface::signature("");
    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        return call_with_ds<Ds::Size()>(op, x, Pass{}, Pass{}, cde_op);
    }
};

template <class AL, class BL, class DsL, class EL, class A, class B, class Ds, class E, class CDEOp>
struct Interface<DeviceGemmMultipleDSplitK<AL, BL, DsL, EL, A, B, Ds, E, Pass, Pass, CDEOp>>
    : Described<Kind::Split, AL, BL, DsL, EL, A, B, Ds, E, CDEOp> {
    static constexpr Signature kSignature = Interface::signature("SplitK");
    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        return call_with_ds<Ds::Size()>(op, x, x.k_parts, Pass{}, Pass{}, cde_op);
    }
};

template <class AL, class BL, class A, class B, class C, class CL = Row>
using Gemm = DeviceGemm<AL, BL, CL, A, B, C, Pass, Pass, Pass>;

/// Its Ds have E's type.
template <class AL, class BL, class DsL, class A, class B, class E, class CDEOp, class EL = Row>
using Fused = DeviceGemmMultipleD<AL, BL, DsL, EL, A, B, typename Repeated<E, DsL>::Type, E, Pass,
                                  Pass, CDEOp>;

template <class Indices>
struct RowsFor;
template <std::size_t... kDs>
struct RowsFor<std::index_sequence<kDs...>> : Repeated<Row, Tuple<Number<kDs>...>> {};

/// The layouts of a functor's Ds, all row-major.
template <class CDEOp>
using Rows = typename RowsFor<std::make_index_sequence<op::kOperandsOf<CDEOp>>>::Type;

}  // namespace ck::test
