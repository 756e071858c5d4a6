// GEMMs with no epilogue: real, in CK's four interfaces, and complex.
#include "ck/library/tensor_operation_instance/gpu/cgemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_splitk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_streamk.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_universal.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"
#include "problem/product.hpp"

namespace ck::profiler {
namespace {

template <template <class...> class DeviceOp, class ALayout, class BLayout, class T, class... More>
using PlainFactory =
    FactoryOf<DeviceOp<ALayout, BLayout, Row, typename T::A, typename T::B, typename T::E,
                       PassThrough, PassThrough, PassThrough, More...>>;

/// The arguments that all four interfaces start with, and then `rest`.
auto plain_argument(auto& op, const Gemm& g, const Pointers& p, auto... rest) {
    return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], p.outputs[0], g.m(), g.n(), g.k(),
                                  g.stride_a(), g.stride_b(), g.stride_e(), rest...);
}

constexpr PassThrough kPass{};

template <template <class...> class DeviceOp>
struct Unsplit {
    template <class ALayout, class BLayout, class T>
    using Factory = PlainFactory<DeviceOp, ALayout, BLayout, T>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return plain_argument(op, g, p, kPass, kPass, kPass);
    }
};

using Plain = Unsplit<device::DeviceGemm>;
using StreamK = Unsplit<device::DeviceGemmStreamK>;

struct SplitK {
    template <class ALayout, class BLayout, class T>
    using Factory = PlainFactory<device::DeviceGemmSplitK, ALayout, BLayout, T,
                                 typename T::template Compute<typename T::E>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return plain_argument(op, g, p, kPass, kPass, kPass, g.arguments.at("k-parts"));
    }
};

struct Universal {
    template <class ALayout, class BLayout, class T>
    using Factory = PlainFactory<device::DeviceGemmV2, ALayout, BLayout, T>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return plain_argument(op, g, p, g.arguments.at("k-parts"), kPass, kPass, kPass);
    }
};

/// The inputs are the real parts of A and B, and then the imaginary ones.
struct Complex {
    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<device::DeviceCGemm<PassThrough, PassThrough, PassThrough>,
                              Tag<ALayout, BLayout, T>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[2], p.inputs[1], p.inputs[3],
                                      p.outputs[0], p.outputs[1], nullptr, g.m(), g.n(), g.k(),
                                      g.stride_a(), g.stride_b(), g.stride_e(), {}, {}, {});
    }
};

void make_complex(const Gemm& g, Problem& problem) {
    const auto part = [](TensorSpec tensor, const char* name) {
        tensor.name += name;
        return tensor;
    };
    problem.inputs = {part(g.a, ".real"), part(g.b, ".real"), part(g.a, ".imag"),
                      part(g.b, ".imag")};
    const Product product(g.a, g.b, g.e.axes);
    const auto real = [product](Inputs in, const Run& run) {
        return run.map([&](const Extents& i) {
            return product.at(in[0], in[1], i) - product.at(in[2], in[3], i);
        });
    };
    const auto imaginary = [product](Inputs in, const Run& run) {
        return run.map([&](const Extents& i) {
            return product.at(in[0], in[3], i) + product.at(in[2], in[1], i);
        });
    };
    problem.outputs = {{part(g.e, ".real"), real, 4.0 * g.k()},
                       {part(g.e, ".imag"), imaginary, 4.0 * g.k()}};
    problem.flops *= 4;
}

void add_ck_heading(const Gemm& g, Problem& problem) {
    const auto layout = [](bool is_row_major) { return is_row_major ? Row::name : Column::name; };
    const auto field = [](const std::string& name, index_t value) {
        return " " + name + " = " + std::to_string(value);
    };
    const std::string type = g.a.type == ElementType::I8            ? "int8"
                             : g.a.type == core::kElementType<f8_t> ? "fp8"
                                                                    : core::facts_of(g.a.type).name;
    problem.summary = one_line(
        "Best Perf for datatype = " + type + " ALayout =  " + layout(a_is_row_major(g.arguments)) +
        " BLayout =  " + layout(b_is_row_major(g.arguments)) + field("M", g.m()) +
        field("N", g.n()) + field("K", g.k()) + field("StrideA", g.stride_a()) +
        field("StrideB", g.stride_b()) + field("StrideC", g.stride_e()) + " : ");
}

}  // namespace

std::vector<GemmOp> plain_gemms() {
    const Parameter k_parts = k_parts_parameter();
    return {
        {.name = "gemm",
         .description = "C = A B",
         .signatures =
             floats_and_i8<Plain>() +
             Signatures{signature<Plain, f8_t>("f8"), signature<Plain, bf8_t>("bf8"),
                        signature<Plain, double>("f64"),
                        signature<Plain, f8_t, f8_t, bhalf_t>("f8_f8_bf16"),
                        signature<Plain, std::int8_t, std::int8_t, std::int32_t>("i8_i8_i32")} +
             f16_with_f8<Plain>() + halves_with_i8<Plain>(),
         .output = "C",
         .positional = Positional::ToIterations,
         .extend = add_ck_heading},
        {.name = "gemm_splitk",
         .description = "C = A B, through DeviceGemmSplitK",
         .signatures =
             floats<SplitK>() + f16_with_f8<SplitK>() +
             Signatures{signature<SplitK, half_t, half_t, half_t, half_t, f8_t>("f16_as_f8")},
         .output = "C",
         .options = {k_parts}},
        {.name = "gemm_universal",
         .description = "C = A B, through DeviceGemmV2",
         .signatures = halves<Universal>() + f16_with_f8<Universal>() +
                       Signatures{signature<Universal, f8_t, f8_t, bhalf_t>("f8_f8_bf16")},
         .output = "C",
         .options = {k_parts}},
        {.name = "gemm_streamk",
         .description = "C = A B, through DeviceGemmStreamK",
         .signatures = halves<StreamK>(),
         .output = "C"},
        {.name = "cgemm",
         .description = "C = A B, of planar complex matrices",
         .signatures = floats_and_i8<Complex>(),
         .output = "C",
         .initial_layout = "rr",
         .extend = make_complex},
    };
}

}  // namespace ck::profiler
