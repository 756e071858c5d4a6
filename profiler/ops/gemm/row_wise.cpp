// GEMMs that go on to work on whole rows: to reduce them, or to normalise them.
#include <utility>

#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d_layernorm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_reduce.hpp"
#include "ops/gemm/epilogues.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"
#include "problem/element.hpp"
#include "problem/rows.hpp"

namespace ck::profiler {
namespace {

constexpr double kLayernormEpsilon = 1e-5;

/// With a D, the inputs after A and B are a bias and that D.
template <index_t kDs>
struct Reducing {
    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<device::DeviceGemmReduce<kDs, 2>, Tag<ALayout, BLayout, T>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        PassThrough pass;
        element_wise::UnarySquare square;
        element_wise::UnaryDivide divide(g.n());
        const void* bias = nullptr;
        std::array<const void*, kDs> ds{};
        std::array<index_t, kDs> stride_ds{};
        std::array<void*, kDs> d_ops{};
        if constexpr (kDs == 1) {
            bias = p.inputs[2];
            ds = {p.inputs[3]};
            stride_ds = {leading_stride(g.ds[1])};
            d_ops = {&pass};
        }
        return op.MakeArgumentPointer(
            p.inputs[0], p.inputs[1], bias, ds, p.outputs[0], {p.outputs[1], p.outputs[2]}, g.m(),
            g.n(), g.k(), g.stride_a(), g.stride_b(), g.stride_e(), stride_ds,
            {&pass, &pass, &pass}, d_ops, {&pass, &square}, {&divide, &divide},
            g.arguments.contains("batch") ? g.arguments.at("batch") : 1);
    }
};

/// The mean of `term` over each row of `matrix`, as that is stored.
Output row_moments(const Output& matrix, const char* name, core::Reduction::Term term) {
    TensorSpec tensor = matrix.tensor;
    tensor.name = name;
    tensor.precision = std::exchange(tensor.type, ElementType::F32);
    tensor.axes.pop_back();
    tensor.lengths.pop_back();
    tensor.pack(tensor.axes);
    const long_index_t columns = matrix.tensor.lengths.back();
    const auto expected = [=](Inputs inputs, const Run& run) {
        return run.map([&](Extents index) {
            index.push_back(0);
            const auto row = rounded(matrix.tensor.type, matrix.expected(inputs, {index, columns}));
            return reduced(row, {.term = term, .divisor = static_cast<double>(columns)}).value;
        });
    };
    return {.tensor = tensor,
            .expected = expected,
            .flops_to_check = matrix.flops_to_check * static_cast<double>(columns)};
}

void add_row_means(const Gemm& g, Problem& problem) {
    if (!g.ds.empty() && leading_stride(g.ds[0]) != 0)
        throw std::runtime_error("D0 is a bias, so stride-d0 must be 0");
    const Output matrix = problem.outputs[0];
    problem.outputs.push_back(row_moments(matrix, "Mean", core::Reduction::Term::Value));
    problem.outputs.push_back(row_moments(matrix, "MeanSquare", core::Reduction::Term::Square));
}

/// The inputs after the two Ds are gamma and beta.
struct Normalizing {
    using Ds = Operands<Row, Row>;

    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<device::DeviceGemmMultipleDLayernorm<
        ALayout, BLayout, Ds::LayoutList, Row, typename T::A, typename T::B, Ds::TypeList<T>,
        typename T::E, typename T::E, typename T::E, PassThrough, PassThrough, Ds::Functor,
        PassThrough>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], Ds::addresses(p), p.inputs[4],
                                      p.inputs[5], p.outputs[0], g.m(), g.n(), g.k(), g.stride_a(),
                                      g.stride_b(), Ds::each(g, leading_stride), g.stride_e(),
                                      kLayernormEpsilon, {}, {}, {g.steps}, {});
    }
};

void normalize_rows(const Gemm& g, Problem& problem) {
    for (const char* name : {"Gamma", "Beta"}) {
        problem.inputs.push_back(
            {.name = name, .type = g.e.type, .axes = "n", .lengths = {g.n()}, .strides = {1}});
    }
    Output& output = problem.outputs[0];
    const long_index_t columns = g.n();
    output.flops_to_check *= std::max(1.0, static_cast<double>(columns) / Run::kUsualLength);
    output.expected = [before = output.expected, columns](Inputs inputs, const Run& run) {
        const std::vector<double> row = before(inputs, {{run.first[0], 0}, columns});
        const Statistics statistics(row, kLayernormEpsilon);
        return run.map([&](const Extents& index) {
            const long_index_t n = index[1];
            return (statistics.standardized(row[n]) * inputs[4].at(n)) + inputs[5].at(n);
        });
    };
}

}  // namespace

std::vector<GemmOp> row_wise_gemms() {
    const std::string means = ", with the mean and the mean square of each row";
    return {
        {.name = "gemm_reduce",
         .description = "C = A B" + means,
         .signatures = halves<Reducing<0>>(),
         .output = "C",
         .extend = add_row_means},
        {.name = "batched_gemm_reduce",
         .description = "C[g] = A[g] B[g]" + means,
         .signatures = halves<Reducing<0>>(),
         .shape = matrices({size('g', "batch", "How many GEMMs", 8)}),
         .output = "C",
         .extend = add_row_means},
        {.name = "gemm_add_add_reduce",
         .description = "C = A B + D0 + D1" + means,
         .signatures = {signature<Reducing<1>, half_t>("f16")},
         .epilogue = epilogues::add_add(),
         .output = "C",
         .extend = add_row_means},
        {.name = "gemm_add_relu_add_layernorm",
         .description = "H = Layernorm(Relu(A B + D0) + D1)",
         .signatures = floats<Normalizing>(),
         .epilogue = epilogues::add_relu_add(),
         .output = "H",
         .extend = normalize_rows},
    };
}

}  // namespace ck::profiler
