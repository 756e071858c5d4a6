#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "gemm/signatures/interface.hpp"

namespace ck::test {
namespace {

template <std::size_t kDs>
struct Lists {
    explicit Lists(const Arguments& all) {
        for (const Arguments& x : all.groups.empty() ? std::vector{all} : all.groups) {
            as.push_back(x.a);
            bs.push_back(x.b);
            if (kDs > 0) dss.push_back(first<kDs>(x.ds));
            es.push_back(x.e);
            descs.push_back({x.m,
                             x.n,
                             x.k,
                             x.stride_a,
                             x.stride_b,
                             x.stride_e,
                             {x.stride_ds.begin(), x.stride_ds.begin() + kDs}});
        }
    }

    std::vector<const void*> as;
    std::vector<const void*> bs;
    std::vector<std::array<const void*, kDs>> dss;
    std::vector<void*> es;
    std::vector<device::GemmDesc> descs;
};

}  // namespace

template <class AL, class BL, class DsL, class EL, class A, class B, class Ds, class E, class CDEOp>
struct Interface<device::DeviceGroupedGemm<AL, BL, DsL, EL, A, B, Ds, E, Pass, Pass, CDEOp>>
    : Described<Kind::Grouped, AL, BL, DsL, EL, A, B, Ds, E, CDEOp> {
    static constexpr Signature kSignature = Interface::signature("Grouped");
    static auto make_argument(auto& op, const Arguments& x, CDEOp cde_op) {
        Lists<Ds::Size()> lists(x);
        return op.MakeArgumentPointer(lists.as, lists.bs, lists.dss, lists.es, lists.descs, {}, {},
                                      cde_op);
    }
};

template <class... Parameters>
struct Interface<device::DeviceGroupedGemmSplitK<Parameters...>>
    : Interface<device::DeviceGroupedGemm<Parameters...>> {
    using Base = Interface<device::DeviceGroupedGemm<Parameters...>>;
    static constexpr Signature kSignature = Base::signature("GroupedSplitK");
    static auto make_argument(auto& op, const Arguments& x, typename Base::Epilogue cde_op) {
        auto argument = Base::make_argument(op, x, cde_op);
        op.SetKBatchSize(argument.get(), x.k_parts);
        return argument;
    }
};

namespace {

template <class AL, class BL, class A, class B = A, class E = Output<A>, class CDEOp = Pass,
          class DsL = Tuple<>, class EL = Row>
using Grouped = device::DeviceGroupedGemm<AL, BL, DsL, EL, A, B, typename Repeated<E, DsL>::Type, E,
                                          Pass, Pass, CDEOp>;

template <class T>
void add_type(Registry& registry) {
    using Headline = op::AddAddFastGelu;
    add<Grouped<Row, Col, T>>(registry);
    add<Grouped<Col, Row, T, T, Output<T>, Headline, Tuple<Row, Row>>>(registry, Headline::name);
}

}  // namespace

void add_grouped_gemms(Registry& registry) {
    add_four_layouts<Grouped, F16>(registry);
    add_type<F16>(registry);
    add_type<BF16>(registry);
    add_type<float>(registry);
    add_type<double>(registry);
    add_type<I8>(registry);
    add_type<f8_t>(registry);
    add_type<bf8_t>(registry);
    add<Grouped<Row, Row, BF16>>(registry);
    add<Grouped<Row, Col, F16, F16, F16, op::FastGelu>>(registry);
    add<Grouped<Row, Col, F16, F16, F16, op::Add, Tuple<Row>>>(registry);
    add<Grouped<Row, Row, F16, F16, F16, op::AddMultiply, Tuple<Row, Col>, Col>>(registry);
    add<Grouped<Row, Row, F16, f8_t>>(registry);
    add<Grouped<Row, Row, f8_t, F16, F16>>(registry);
    add<Grouped<Row, Col, BF16, I8>>(registry);
    add<device::DeviceGroupedGemmSplitK<Row, Col, Tuple<>, Row, F16, F16, Tuple<>, F16, Pass, Pass,
                                        Pass>>(registry);
}

}  // namespace ck::test
