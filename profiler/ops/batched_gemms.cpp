// Many GEMMs in one call: batched, batched with a permuted output, and grouped.
#include <numeric>

#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "common/product.hpp"
#include "ops/families.hpp"
#include "ops/signature.hpp"

namespace ck::profiler {
namespace {

index_t stride(const TensorSpec& tensor, char axis) { return to_index(tensor.stride(axis)); }

struct Batched {
    template <class ALayout, class BLayout, class T>
    using Factory =
        FactoryOf<device::DeviceBatchedGemm<ALayout, BLayout, Row, typename T::A, typename T::B,
                                            typename T::E, PassThrough, PassThrough, PassThrough>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], p.outputs[0], g.m(), g.n(), g.k(),
                                      g.stride_a(), g.stride_b(), g.stride_e(), stride(g.a, 'g'),
                                      stride(g.b, 'g'), stride(g.e, 'g'), g.arguments.at("batch"),
                                      {}, {}, {});
    }
};

struct Permuted {
    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<
        device::DeviceBatchedGemmEPermute<ALayout, BLayout, Row, typename T::A, typename T::B,
                                          typename T::E, PassThrough, PassThrough, PassThrough>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        const index_t outer = g.arguments.at("g0");
        const index_t inner = g.arguments.at("g1");
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], p.outputs[0], g.m(), g.n(), g.k(),
                                      g.stride_a(), g.stride_b(), stride(g.a, 'g'),
                                      stride(g.b, 'g'),
                                      {outer, inner, g.m(), g.n(), stride(g.e, 'G'),
                                       stride(g.e, 'g'), stride(g.e, 'm'), stride(g.e, 'n')},
                                      outer * inner, {}, {}, {});
    }
};

Shape permuted_shape() {
    Shape shape = matrices({size('G', "g0", "Outer length of the batch", 2),
                            size('g', "g1", "Inner length of the batch", 4)});
    shape.takes_strides = false;
    shape.lay_out = [](Gemm& g) {
        to_index(g.e.length('G') * g.e.length('g'), "the batch");
        lay_out_matrices(g);
        g.e.pack("Gmgn");
    };
    return shape;
}

/// Uneven, as the experts of a model are: from a quarter of m to nearly 7/4 of it.
Extents group_rows(const Arguments& arguments) {
    const long_index_t groups = arguments.at("groups");
    const long_index_t m = arguments.at("m");
    Extents rows(groups);
    for (long_index_t i = 0; i < groups; ++i)
        rows[i] = (m / 4) + (37 * i % groups * (3 * m / 2) / groups);
    return rows;
}

/// The groups' rows lie one below another in a single A and a single E. B has a matrix for each.
Shape grouped_shape() {
    Shape shape = matrices({size('g', "groups", "How many GEMMs", 8)});
    shape.sizes[0].parameter.maximum = 1 << 16;
    shape.sizes[1].parameter.help = "Rows of a group, about: they run from m/4 to 7m/4";
    shape.sizes[1].parameter.minimum = 4;
    shape.a = "mk";
    shape.e = "mn";
    shape.lay_out = [](Gemm& g) {
        const Extents rows = group_rows(g.arguments);
        g.a.lengths[0] = g.e.lengths[0] =
            to_index(std::reduce(rows.begin(), rows.end()), "the rows of all groups");
        lay_out_matrices(g);
    };
    return shape;
}

void split_into_groups(const Gemm& g, Problem& problem) {
    Extents ends = group_rows(g.arguments);
    problem.constants["group_rows"] = ends;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    problem.outputs[0].expected = [ends, product = Product(g.a, g.b, "gmn")](Inputs inputs,
                                                                             const Run& run) {
        const long_index_t group = std::ranges::upper_bound(ends, run.first[0]) - ends.begin();
        return run.map([&](const Extents& index) {
            return product.at(inputs[0], inputs[1], {group, index[0], index[1]});
        });
    };
}

struct GroupLists {
    GroupLists(const Gemm& g, const Pointers& p) {
        long_index_t first_row = 0;
        for (const long_index_t rows : group_rows(g.arguments)) {
            const auto bytes_before = [&](const TensorSpec& tensor) {
                return tensor.offset({std::ssize(descriptions), first_row}, "gm") *
                       tensor.element_bytes();
            };
            as.push_back(static_cast<const std::byte*>(p.inputs[0]) + bytes_before(g.a));
            bs.push_back(static_cast<const std::byte*>(p.inputs[1]) + bytes_before(g.b));
            es.push_back(static_cast<std::byte*>(p.outputs[0]) + bytes_before(g.e));
            descriptions.push_back(
                {to_index(rows), g.n(), g.k(), g.stride_a(), g.stride_b(), g.stride_e()});
            first_row += rows;
        }
    }

    std::vector<const void*> as;
    std::vector<const void*> bs;
    std::vector<std::array<const void*, 0>> ds;
    std::vector<void*> es;
    std::vector<device::GemmDesc> descriptions;
};

struct Grouped {
    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<
        device::DeviceGroupedGemm<ALayout, BLayout, Tuple<>, Row, typename T::A, typename T::B,
                                  Tuple<>, typename T::E, PassThrough, PassThrough, PassThrough>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        GroupLists lists(g, p);
        return op.MakeArgumentPointer(lists.as, lists.bs, lists.ds, lists.es, lists.descriptions,
                                      {}, {}, {});
    }
};

}  // namespace

std::vector<GemmOp> batched_gemms() {
    return {
        {.name = "batched_gemm",
         .description = "C[g] = A[g] B[g]",
         .signatures = floats_and_i8<Batched>() + Signatures{signature<Batched, double>("f64")},
         .shape = matrices({size('g', "batch", "How many GEMMs", 8)}),
         .output = "C"},
        {.name = "batched_gemm_permute",
         .description = "E[g0 g1] = A[g0 g1] B[g0 g1], stored as G0 M G1 N",
         .signatures = halves<Permuted>(),
         .shape = permuted_shape(),
         .initial_layout = "rr"},
        {.name = "grouped_gemm",
         .description = "E[g] = A[g] B[g], where each group has its own number of rows",
         .signatures =
             floats<Grouped>() + f16_with_f8<Grouped>() +
             Signatures{signature<Grouped, bhalf_t, std::int8_t, bhalf_t>("bf16_i8_bf16")},
         .shape = grouped_shape(),
         .initial_type = "bf16",
         .extend = split_into_groups},
    };
}

}  // namespace ck::profiler
