// The one place where the GEMM tests name a signature.
#include "gemm/family.hpp"

#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_add_add_fastgelu.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_streamk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_universal.hpp"
#include "support/functors.hpp"

namespace ck::test {
namespace {

namespace device = tensor_operation::device;
using Row = tensor_layout::gemm::RowMajor;
using Col = tensor_layout::gemm::ColumnMajor;
using Pass = op::PassThrough;

/// In place of the Ds' layouts, selects an interface that has none.
template <template <class...> class Op>
struct Without {};
using NoDs = Without<device::DeviceGemm>;

/// The Ds' layouts, for DeviceGemmMultipleDSplitK.
template <class... Ds>
struct SplitWith {};

template <class T, class Ignored>
using Always = T;

template <class T, class A, class B, class Ds, class E, class Functor>
struct Interface;

template <class T, class A, class B, template <class...> class Op, class E, class Functor>
struct Interface<T, A, B, Without<Op>, E, Functor> {
    using DeviceOp = Op<A, B, E, T, T, T, Pass, Pass, Functor>;
    static constexpr bool kMultipleD = false;
    static std::string d_layouts() { return ""; }

    static auto make_argument(DeviceOp& gemm, const Arguments& x, Functor functor) {
        const auto make = [&](auto... last) {
            return gemm.MakeArgumentPointer(x.a, x.b, x.e, x.m, x.n, x.k, x.stride_a, x.stride_b,
                                            x.stride_e, last...);
        };
        if constexpr (is_same_v<Without<Op>, NoDs>) {
            return make(Pass{}, Pass{}, functor);
        } else if constexpr (is_same_v<Without<Op>, Without<device::DeviceGemmV2>>) {
            return make(x.k_parts, Pass{}, Pass{}, functor);
        } else {
            return make(Pass{}, Pass{}, functor, x.k_parts);
        }
    }
};

template <class T, class A, class B, template <class...> class List, class... Ds, class E,
          class Functor>
struct Interface<T, A, B, List<Ds...>, E, Functor> {
    template <template <class...> class Op>
    using Of = Op<A, B, Tuple<Ds...>, E, T, T, Tuple<Always<T, Ds>...>, T, Pass, Pass, Functor>;
    static constexpr bool kSplits = is_same_v<List<Ds...>, SplitWith<Ds...>>;
    using DeviceOp = std::conditional_t<kSplits, Of<device::DeviceGemmMultipleDSplitK>,
                                        Of<device::DeviceGemmMultipleD>>;
    static constexpr bool kMultipleD = true;
    static std::string d_layouts() { return {Ds::name[0]...}; }

    static auto make_argument(DeviceOp& gemm, const Arguments& x, Functor functor) {
        std::array<const void*, sizeof...(Ds)> ds{};
        std::array<index_t, sizeof...(Ds)> stride_ds{};
        std::copy_n(x.ds.begin(), ds.size(), ds.begin());
        std::copy_n(x.stride_ds.begin(), ds.size(), stride_ds.begin());
        const auto make = [&](auto... k_parts) {
            return gemm.MakeArgumentPointer(x.a, x.b, ds, x.e, x.m, x.n, x.k, x.stride_a,
                                            x.stride_b, stride_ds, x.stride_e, k_parts..., {}, {},
                                            functor);
        };
        if constexpr (kSplits) {
            return make(x.k_parts);
        } else {
            return make();
        }
    }
};

template <class T, class A, class B, class Ds, class E, class Functor>
class TypedFamily final : public Family {
  public:
    TypedFamily(Functor functor, Formula expected, const char* variant) : functor_(functor) {
        type = is_same_v<T, half_t> ? &f16() : &bf16();
        formula = expected;
        a_layout = A::name[0];
        b_layout = B::name[0];
        d_layouts = Calls::d_layouts();
        e_layout = E::name[0];
        name_after(Functor::name, variant, Calls::kMultipleD);
    }

    std::vector<Instance> instances() const override {
        std::vector<Instance> list;
        for (auto& gemm : device::instance::DeviceOperationInstanceFactory<Op>::GetInstances()) {
            Instance& instance = list.emplace_back();
            instance.name = gemm->GetTypeString();
            instance.invoker = gemm->MakeInvokerPointer();
            instance.op.reset(gemm.release());
        }
        return list;
    }

    std::unique_ptr<BaseArgument> make_argument(const Instance& instance,
                                                const Arguments& arguments) const override {
        return Calls::make_argument(static_cast<Op&>(*instance.op), arguments, functor_);
    }

  private:
    using Calls = Interface<T, A, B, Ds, E, Functor>;
    using Op = typename Calls::DeviceOp;

    Functor functor_;
};

template <std::size_t... kDs>
Tuple<Always<Row, Number<kDs>>...> all_row_major(std::index_sequence<kDs...>);

template <class Functor>
using RowMajorDs = decltype(all_row_major(std::make_index_sequence<op::kOperandsOf<Functor>>{}));

template <class T, class A, class B, class Ds, class E, class Functor>
void add(Families& families, Functor functor, Formula formula, const char* variant) {
    // Not std::make_shared, which would compile a control block for every signature.
    const Family* family = new TypedFamily<T, A, B, Ds, E, Functor>(functor, formula, variant);
    families.emplace_back(family);
}

template <class T, class Ds, class E, class... Functor>
void add_four_layouts(Families& families, Functor... functor) {
    add<T, Row, Row, Ds, E>(families, functor...);
    add<T, Row, Col, Ds, E>(families, functor...);
    add<T, Col, Row, Ds, E>(families, functor...);
    add<T, Col, Col, Ds, E>(families, functor...);
}

template <class T>
Signatures make_signatures() {
    Signatures all;
    for_each_headline_functor([&]<class F>(F functor, Formula formula, const char* variant = "") {
        if constexpr (is_same_v<F, Pass>) {
            add_four_layouts<T, NoDs, Row>(all.headline, functor, formula, variant);
            add_four_layouts<T, NoDs, Col>(all.column_major, functor, formula, variant);
            add<T, Row, Col, Tuple<>, Row>(all.headline, functor, formula, variant);
        } else {
            add_four_layouts<T, RowMajorDs<F>, Row>(all.headline, functor, formula, variant);
        }
        if constexpr (is_same_v<F, op::FastGelu>) {
            add<T, Row, Col, NoDs, Row>(all.headline, functor, formula, variant);
        }
        if constexpr (is_same_v<F, op::AddAddFastGelu>) {
            if (functor.form_ != op::GeluForm::Tanh) return;
            add<T, Row, Col, Tuple<Col, Row>, Row>(all.column_major, functor, formula, variant);
            add<T, Row, Row, Tuple<Row, Col>, Row>(all.column_major, functor, formula, variant);
            add<T, Row, Col, Tuple<Col, Col>, Col>(all.column_major, functor, formula, variant);
            add<T, Col, Col, Tuple<Row, Col>, Col>(all.column_major, functor, formula, variant);
        }
    });
    for_each_other_functor([&]<class F>(F functor, Formula formula, const char* variant = "") {
        add<T, Row, Col, RowMajorDs<F>, Row>(all.other_functors, functor, formula, variant);
        if constexpr (is_same_v<F, op::Add>) {
            add<T, Row, Row, Tuple<Row>, Row>(all.other_functors, functor, formula, variant);
        }
        if constexpr (is_same_v<F, op::MultiplyMultiply>) {
            add<T, Row, Col, Tuple<Col, Row>, Row>(all.column_major, functor, formula, variant);
        }
        if constexpr (is_same_v<F, FiveOperands>) {
            using Mixed = Tuple<Row, Col, Col, Row, Col>;
            add<T, Col, Row, Mixed, Row>(all.column_major, functor, formula, variant);
        }
    });
    const auto add_splitting = [&]<class F>(F functor, Formula formula, const char* = "") {
        if constexpr (is_same_v<F, Pass>) {
            add<T, Row, Col, Without<device::DeviceGemmSplitK>, Row>(all.splitting, functor,
                                                                     formula, " SplitK");
            add<T, Col, Row, Without<device::DeviceGemmV2>, Row>(all.splitting, functor, formula,
                                                                 " V2");
            add<T, Row, Row, Without<device::DeviceGemmStreamK>, Row>(all.splitting, functor,
                                                                      formula, " StreamK");
        } else if constexpr (is_same_v<F, op::MultiplyMultiply>) {
            add<T, Row, Col, SplitWith<Row, Col>, Row>(all.splitting, functor, formula, " SplitK");
        }
    };
    for_each_headline_functor(add_splitting);
    for_each_other_functor(add_splitting);
    return all;
}

}  // namespace

void Family::name_after(const char* functor, const char* variant, bool multiple_d) {
    name = std::string(functor) + variant + ' ' + a_layout + b_layout + (multiple_d ? "," : "") +
           d_layouts + '>' + e_layout;
}

const Family& Signatures::operator[](const std::string& name) const {
    for (const Families* families : {&headline, &column_major, &other_functors, &splitting}) {
        for (const auto& family : *families) {
            if (family->name == name) return *family;
        }
    }
    throw std::out_of_range("the tests have no family named " + name);
}

const Signatures& signatures_of(const NumberType& type) {
    static const Signatures kF16 = make_signatures<half_t>();
    static const Signatures kBf16 = make_signatures<bhalf_t>();
    return &type == &f16() ? kF16 : kBf16;
}

}  // namespace ck::test
