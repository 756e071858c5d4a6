// Many GEMMs in one call: batched, and batched with a permuted output.
#include "ck/library/tensor_operation_instance/gpu/batched_gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_e_permute.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"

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

void add_batch_strides(const GemmOp& /*description*/, Op& op) {
    Form form = op.form_through("time", {"m", "n", "k", "stride-a", "stride-b", "stride-c"});
    for (const std::string matrix : {"a", "b", "c"}) {
        Parameter between = op.parameter("stride-" + matrix);
        form.push_back(between.name.insert(0, "batch-"));
        op.parameters.push_back(between);
    }
    form.emplace_back("batch");
    op.positional_forms = {form};
}

/// The matrices of C lie one after another, or side by side within the stride of a row.
void require_outputs_apart(const Gemm& g, Problem& /*problem*/) {
    const long_index_t step = g.e.stride('g');
    const long_index_t span = ((g.e.length('m') - 1) * g.e.stride('m')) + g.n();
    const long_index_t width = ((g.e.length('g') - 1) * step) + g.n();
    if (g.e.length('g') == 1 || step >= span || (step >= g.n() && width <= g.stride_e())) return;
    throw std::runtime_error("batch-stride-c is " + std::to_string(step) +
                             ", so the outputs would overlap: give at least " +
                             std::to_string(span) + ", or -1");
}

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

}  // namespace

std::vector<GemmOp> batched_gemms() {
    return {
        {.name = "batched_gemm",
         .description = "C[g] = A[g] B[g]",
         .signatures = floats_and_i8<Batched>() + Signatures{signature<Batched, double>("f64")},
         .shape = matrices({size('g', "batch", "How many GEMMs", 8)}),
         .output = "C",
         .extend = require_outputs_apart,
         .amend = add_batch_strides},
        {.name = "batched_gemm_permute",
         .description = "E[g0 g1] = A[g0 g1] B[g0 g1], stored as G0 M G1 N",
         .signatures = halves<Permuted>(),
         .shape = permuted_shape(),
         .initial_layout = "rr"},
    };
}

}  // namespace ck::profiler
