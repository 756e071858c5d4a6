// GEMMs with an epilogue, through DeviceGemmMultipleD.
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "ops/gemm/epilogues.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"

namespace ck::profiler {
namespace {

using namespace element_wise;

template <class... DLayouts>
struct Fused {
    using Ds = Operands<DLayouts...>;

    template <class ALayout, class BLayout, class T>
    using Factory = FactoryOf<
        device::DeviceGemmMultipleD<ALayout, BLayout, typename Ds::LayoutList, Row, typename T::A,
                                    typename T::B, typename Ds::template TypeList<T>, typename T::E,
                                    PassThrough, PassThrough, typename Ds::Functor>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], Ds::addresses(p), p.outputs[0],
                                      g.m(), g.n(), g.k(), g.stride_a(), g.stride_b(),
                                      Ds::each(g, leading_stride), g.stride_e(), {}, {}, {g.steps});
    }
};

using NoD = Fused<>;
using OneD = Fused<Row>;
using TwoDs = Fused<Row, Row>;
using Scaled = Fused<Row, Column>;

double silu(double x) { return x / (1 + std::exp(-x)); }
double hardswish(double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; }

GemmOp fused(const char* name, const std::string& formula, Signatures signatures, Epilogue epilogue,
             Positional positional = Positional::None) {
    return {.name = name,
            .description = "E = " + formula,
            .signatures = std::move(signatures),
            .epilogue = std::move(epilogue),
            .positional = positional};
}

GemmOp requantizing(const char* name, const std::string& formula, Signature signature,
                    Epilogue epilogue) {
    epilogue.gain = kRequantScale;
    GemmOp op =
        fused(name, formula + ", rounded to i8", {std::move(signature)}, std::move(epilogue));
    op.initial_type = "i8";
    return op;
}

}  // namespace

std::vector<GemmOp> fused_gemms() {
    using X = const Terms&;
    using I8 = std::int8_t;
    const std::vector bias{Operand::Row};
    const std::vector bias_and_matrix{Operand::Row, Operand::Matrix};
    const Signatures one_d = floats_and_i8<OneD>() + halves_with_i8<OneD>();
    return {
        fused("gemm_fastgelu", "FastGelu(A B)", floats<NoD>(), epilogues::fast_gelu(),
              Positional::ToStrides),
        fused("gemm_add_fastgelu", "FastGelu(A B + D0)", one_d,
              epilogue_of(AddFastGelu{}, bias, [](X x) { return x.fast_gelu(x.c + x.d0); }),
              Positional::ToStrides),
        fused("gemm_add_add_fastgelu", "FastGelu(A B + D0 + D1)", floats_and_i8<TwoDs>(),
              epilogue_of(AddAddFastGelu{}, bias_and_matrix,
                          [](X x) { return x.fast_gelu(x.c + x.d0 + x.d1); }),
              Positional::ToStrides),
        fused("gemm_bilinear", "0.75 A B - 1.5 D0", floats_and_i8<OneD>(), epilogues::bilinear()),
        fused("gemm_add", "A B + D0", one_d, epilogues::add()),
        fused("gemm_add_relu", "Relu(A B + D0)", one_d, epilogues::add_relu()),
        fused("gemm_add_silu", "Silu(A B + D0)", one_d,
              epilogue_of(AddSilu{}, bias, [](X x) { return silu(x.c + x.d0); })),
        fused("gemm_add_add", "A B + D0 + D1", floats<TwoDs>(), epilogues::add_add()),
        fused("gemm_add_relu_add", "Relu(A B + D0) + D1", floats<TwoDs>(),
              epilogues::add_relu_add()),
        fused("gemm_add_hardswish_add", "Hardswish(A B + D0) + D1", floats<TwoDs>(),
              epilogue_of(AddHardswishAdd{}, bias_and_matrix,
                          [](X x) { return hardswish(x.c + x.d0) + x.d1; })),
        fused("gemm_add_multiply", "(A B + D0) D1", floats<TwoDs>(),
              epilogue_of(AddMultiply{}, bias_and_matrix, [](X x) { return (x.c + x.d0) * x.d1; })),
        fused("gemm_multiply_add", "(A B) D0 + D1",
              floats<TwoDs>() +
                  Signatures{signature<TwoDs, half_t, f8_t, half_t, float>("f16_f8_f16")},
              epilogue_of(MultiplyAdd{}, bias_and_matrix, [](X x) { return (x.c * x.d0) + x.d1; })),
        fused("gemm_multiply_add_fastgelu", "FastGelu((A B) D0 + D1)", floats<TwoDs>(),
              epilogue_of(MultiplyAddFastGelu{}, bias_and_matrix,
                          [](X x) { return x.fast_gelu((x.c * x.d0) + x.d1); })),
        fused(
            "gemm_scale_add_scale_add_relu", "Relu(0.75 A B - 1.5 D0 + D1)", floats<TwoDs>(),
            epilogue_of(
                ScaleAddScaleAddRelu{kFirstWeight, kSecondWeight}, {Operand::Matrix, Operand::Row},
                [](X x) { return relu((kFirstWeight * x.c) + (kSecondWeight * x.d0) + x.d1); })),
        fused("gemm_multiply_multiply", "(A B) D0 D1, with D1 column-major; 8-bit types give bf16",
              floats<Scaled>() + Signatures{signature<Scaled, I8, I8, bhalf_t, float>("i8"),
                                            signature<Scaled, f8_t, f8_t, bhalf_t, float>("f8")},
              epilogue_of(MultiplyMultiply{}, {Operand::Row, Operand::Column},
                          [](X x) { return x.c * x.d0 * x.d1; })),
        requantizing("gemm_requant", "0.002 Relu(A B)", signature<NoD, I8>("i8"),
                     epilogues::requant()),
        requantizing("gemm_add_requant", "0.002 Relu(A B + D0), with D0 in i32",
                     signature<OneD, I8, I8, I8, std::int32_t>("i8"), epilogues::add_requant()),
        requantizing("gemm_requant_relu_requant", "0.75 Relu(0.002 A B)", signature<NoD, I8>("i8"),
                     epilogue_of(RequantReluRequant{kRequantScale, kFirstWeight}, {},
                                 [](X x) { return kFirstWeight * relu(kRequantScale * x.c); })),
    };
}

}  // namespace ck::profiler
