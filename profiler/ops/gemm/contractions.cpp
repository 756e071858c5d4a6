// GEMMs whose M, N or K has several axes. M, m and u are M's, N, n and v are N's, and K and k are
// K's.
#include "ck/library/tensor_operation_instance/gpu/batched_gemm_bias_permute.hpp"
#include "ck/library/tensor_operation_instance/gpu/contraction.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_bias_e_permute.hpp"
#include "ops/gemm/epilogues.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"

namespace ck::profiler {
namespace {

std::vector<index_t> to_indices(const Extents& values) { return {values.begin(), values.end()}; }
std::vector<index_t> lengths(const TensorSpec& tensor) { return to_indices(tensor.lengths); }
std::vector<index_t> strides(const TensorSpec& tensor) { return to_indices(tensor.strides); }

template <class Ds>
struct TakesLists {
    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], Ds::addresses(p), p.outputs[0],
                                      lengths(g.a), strides(g.a), lengths(g.b), strides(g.b),
                                      Ds::each(g, lengths), Ds::each(g, strides), lengths(g.e),
                                      strides(g.e), {}, {}, {g.steps});
    }
};

template <class Ds>
struct Contraction : TakesLists<Ds> {
    template <class, class, class T>
    using Factory = FactoryOf<device::DeviceContractionMultipleD<
        2, 2, 2, typename T::A, typename T::B, typename Ds::template TypeList<T>, typename T::E,
        PassThrough, PassThrough, typename Ds::Functor,
        typename T::template Compute<typename T::A>>>;
};

struct BatchedContraction : TakesLists<Operands<Row>> {
    template <class, class, class T>
    using Factory = FactoryOf<device::DeviceBatchedContractionMultipleD<
        1, 2, 3, 1, typename T::A, typename T::B, Tuple<typename T::D>, typename T::E, PassThrough,
        PassThrough, AnyFunctor<1>>>;
};

struct BiasPermute {
    template <class ALayout, class BLayout, class T>
    using Factory =
        FactoryOf<device::DeviceGemmBiasCPermute<PassThrough, PassThrough, element_wise::Add>,
                  Tag<ALayout, BLayout, T>>;

    static device::DEGridDesc_M0_M1_M2_N0_N1 describe(const TensorSpec& tensor) {
        const std::vector<index_t> l = lengths(tensor);
        const std::vector<index_t> s = strides(tensor);
        return {l[0], l[1], l[2], l[3], l[4], s[0], s[1], s[2], s[3], s[4]};
    }

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        const index_t m = to_index(g.a.element_count() / g.k(), "M");
        const index_t n = to_index(g.b.element_count() / g.k(), "N");
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], p.inputs[2], p.outputs[0], m, n,
                                      g.k(), a_is_row_major(g.arguments) ? g.k() : m,
                                      b_is_row_major(g.arguments) ? n : g.k(), describe(g.ds[0]),
                                      describe(g.e), {}, {}, {});
    }
};

/// Packs A and B as the matrices of the chosen layout. Each argument lists axes in their order.
void pack_as_matrices(Gemm& g, const std::string& batch, const std::string& m, const std::string& n,
                      const std::string& k) {
    g.a.pack(batch + (a_is_row_major(g.arguments) ? m + k : k + m));
    g.b.pack(batch + (b_is_row_major(g.arguments) ? k + n : n + k));
}

void pack_results(Gemm& g, std::string_view ds, std::string_view e) {
    for (TensorSpec& d : g.ds) d.pack(ds);
    g.e.pack(e);
}

Shape contraction_shape() {
    const auto lay_out = [](Gemm& g) {
        constexpr index_t kInterleaved = 4;
        if (g.arguments.at("layout") == kInterleaved) {
            g.a.pack("MKmk");
            g.b.pack("NKnk");
            pack_results(g, "MNmn", "MNmn");
        } else {
            pack_as_matrices(g, "", "Mm", "Nn", "Kk");
            pack_results(g, "MmNn", "MmNn");
        }
    };
    return {.sizes = {size('M', "m0", "Outer length of M", 16),
                      size('m', "m1", "Inner length of M", 64),
                      size('N', "n0", "Outer length of N", 16),
                      size('n', "n1", "Inner length of N", 64),
                      size('K', "k0", "Outer length of K", 16),
                      size('k', "k1", "Inner length of K", 64)},
            .a = "MmKk",
            .b = "NnKk",
            .e = "MmNn",
            .lay_out = lay_out,
            .takes_strides = false,
            .more_layouts = {"interleaved"}};
}

Shape bias_permute_shape() {
    const auto lay_out = [](Gemm& g) {
        pack_as_matrices(g, "", "Mmu", "Nn", "k");
        pack_results(g, "Nn", "MNmun");
    };
    return {
        .sizes = {size('M', "m0", "Outer length of M", 4),
                  size('m', "m1", "Middle length of M", 16),
                  size('u', "m2", "Inner length of M", 16),
                  size('N', "n0", "Outer length of N", 16),
                  size('n', "n1", "Inner length of N", 64), size('k', "k", "Length of K", 1024)},
        .a = "Mmuk",
        .b = "Nnk",
        .e = "MmuNn",
        .lay_out = lay_out,
        .takes_strides = false};
}

Shape batched_bias_permute_shape() {
    const auto lay_out = [](Gemm& g) {
        pack_as_matrices(g, "g", "Mm", "Nnv", "k");
        pack_results(g, "gNnv", "gMNnvm");
    };
    return {
        .sizes = {size('g', "batch", "How many GEMMs", 2), size('M', "m0", "Outer length of M", 4),
                  size('m', "m1", "Inner length of M", 128),
                  size('N', "n0", "Outer length of N", 3), size('n', "n1", "Middle length of N", 4),
                  size('v', "n2", "Inner length of N", 64), size('k', "k", "Length of K", 256)},
        .a = "gMmk",
        .b = "gNnvk",
        .e = "gMmNnv",
        .lay_out = lay_out,
        .takes_strides = false};
}

template <class Interface>
Signatures contraction_types() {
    return floats<Interface>() +
           Signatures{signature<Interface, double>("f64"),
                      signature<Interface, float, float, float, float, half_t>("f32_as_f16"),
                      signature<Interface, float, float, float, float, bhalf_t>("f32_as_bf16"),
                      signature<Interface, double, double, double, double, float>("f64_as_f32")};
}

}  // namespace

std::vector<GemmOp> contractions() {
    return {
        {.name = "contraction_bilinear",
         .description = "E[m0 m1 n0 n1] = 0.75 A[m0 m1 k0 k1] B[n0 n1 k0 k1] - 1.5 D0",
         .signatures = contraction_types<Contraction<Operands<Row>>>(),
         .shape = contraction_shape(),
         .epilogue = epilogues::bilinear(),
         .initial_layout = "interleaved"},
        {.name = "contraction_scale",
         .description = "E[m0 m1 n0 n1] = 0.75 A[m0 m1 k0 k1] B[n0 n1 k0 k1]",
         .signatures = contraction_types<Contraction<Operands<>>>(),
         .shape = contraction_shape(),
         .epilogue = epilogues::scale(),
         .initial_layout = "interleaved"},
        {.name = "gemm_bias_permute",
         .description = "E = A B + D0, stored as M0 N0 M1 M2 N1",
         .signatures = {signature<BiasPermute, half_t>("f16")},
         .shape = bias_permute_shape(),
         .epilogue = epilogues::add()},
        {.name = "batched_gemm_bias_permute",
         .description = "E[g] = A[g] B[g] + D0[g], stored as G M0 N0 N1 N2 M1",
         .signatures = halves<BatchedContraction>(),
         .shape = batched_bias_permute_shape(),
         .epilogue = epilogues::add()},
    };
}

}  // namespace ck::profiler
