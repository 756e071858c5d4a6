// Every functor, beside its formula as the tests understand it.
#pragma once

#include "ck/tensor_operation/gpu/element/combined_element_wise_operation.hpp"
#include "support/estimate.hpp"

namespace ck::test {

namespace op = tensor_operation::element_wise;

/// A client's own functor, with as many steps and operands as there may be.
struct FiveOperands : op::Composed<FiveOperands> {
    static constexpr const char* name = "FiveOperands";
    CK_INLINE constexpr auto GetSteps() const {
        const auto linear = op::Steps<>{}.scale(0.5F).add().multiply().add(-2).clamp(-20, 30);
        return linear.hardswish().add(0.25F).scale(0.125F).tanh().scale(8).swish().multiply();
    }
};

/// An operand that is not read, between two that are.
struct SkipsAnOperand : op::Composed<SkipsAnOperand> {
    static constexpr const char* name = "SkipsAnOperand";
    CK_INLINE constexpr auto GetSteps() const { return op::Steps<>{}.add(2).add(0).multiply(); }
};

/// What follows a product of 8-bit factors: a scale for each row and each column, and a bias.
struct DequantiseAddFastGelu : op::Composed<DequantiseAddFastGelu> {
    static constexpr const char* name = "DequantiseAddFastGelu";
    CK_INLINE constexpr auto GetSteps() const {
        return op::Steps<>{}.multiply().multiply().add().fast_gelu();
    }
};

/// With `NormalizedGate`, this has every step that a matmul takes beyond the basic ones.
struct RootsAndSquares : op::Composed<RootsAndSquares> {
    static constexpr const char* name = "RootsAndSquares";
    CK_INLINE constexpr auto GetSteps() const {
        return op::Steps<>{}.max().abs().sqrt().min().square().divide(-7).gelu();
    }
};

/// Its epsilon is large, so that any operand serves as a variance.
struct NormalizedGate : op::Composed<NormalizedGate> {
    static constexpr const char* name = "NormalizedGate";
    CK_INLINE constexpr auto GetSteps() const { return op::Steps<>{}.standardize(200).sigmoid(); }
};

#define CK_FORMULA(expression) \
    []([[maybe_unused]] Estimate x, [[maybe_unused]] const Operands& d) { return expression; }

// Each list calls `visit(functor, formula)`, or `visit(functor, formula, variant)` to tell apart
// two of one type.

template <class Visit>
void for_each_headline_functor(Visit visit) {
    constexpr auto kSigmoid = op::GeluForm::Sigmoid;
    visit(op::PassThrough{}, CK_FORMULA(x));
    visit(op::FastGelu{}, CK_FORMULA(tanh_gelu(x)));
    visit(op::FastGelu{kSigmoid}, CK_FORMULA(sigmoid_gelu(x)), "(Sigmoid)");
    visit(op::AddFastGelu{}, CK_FORMULA(tanh_gelu(x + d[0])));
    visit(op::AddFastGelu{kSigmoid}, CK_FORMULA(sigmoid_gelu(x + d[0])), "(Sigmoid)");
    visit(op::AddAddFastGelu{}, CK_FORMULA(tanh_gelu(x + d[0] + d[1])));
    visit(op::AddAddFastGelu{kSigmoid}, CK_FORMULA(sigmoid_gelu(x + d[0] + d[1])), "(Sigmoid)");
}

template <class Visit>
void for_each_other_functor(Visit visit) {
    constexpr auto kSigmoid = op::GeluForm::Sigmoid;
    visit(op::Scale{-0.75F}, CK_FORMULA(-0.75 * x));
    visit(op::Relu{}, CK_FORMULA(relu(x)));
    visit(op::Clamp{-1, 2.5F}, CK_FORMULA(clamp(x, -1, 2.5)));
    visit(op::TanH{}, CK_FORMULA(tanh(x)));
    visit(op::Silu{}, CK_FORMULA(swish(x, 1)));
    visit(op::Swish{0.5F}, CK_FORMULA(swish(x, 0.5)));

    visit(op::Add{}, CK_FORMULA(x + d[0]));
    visit(op::Subtract{}, CK_FORMULA(x + -1 * d[0]));
    visit(op::Multiply{}, CK_FORMULA(x * d[0]));
    visit(op::ScaleAdd{3}, CK_FORMULA(3 * x + d[0]));
    visit(op::Bilinear{0.5F, -2}, CK_FORMULA(0.5 * x + -2 * d[0]));
    visit(op::Bilinear{2, 0}, CK_FORMULA(2 * x), "(2, 0)");
    visit(op::AddRelu{}, CK_FORMULA(relu(x + d[0])));
    visit(op::AddClamp{-2, 1.5F}, CK_FORMULA(clamp(x + d[0], -2, 1.5)));
    visit(op::AddSilu{}, CK_FORMULA(swish(x + d[0], 1)));
    visit(op::AddHardswish{}, CK_FORMULA(hardswish(x + d[0])));
    visit(op::MultiplyFastGelu{}, CK_FORMULA(tanh_gelu(x * d[0])));
    visit(op::MultiplyFastGelu{kSigmoid}, CK_FORMULA(sigmoid_gelu(x * d[0])), "(Sigmoid)");

    visit(op::AddAdd{}, CK_FORMULA(x + d[0] + d[1]));
    visit(op::AddReluAdd{}, CK_FORMULA(relu(x + d[0]) + d[1]));
    visit(op::AddHardswishAdd{}, CK_FORMULA(hardswish(x + d[0]) + d[1]));
    visit(op::AddMultiply{}, CK_FORMULA((x + d[0]) * d[1]));
    visit(op::MultiplyAdd{}, CK_FORMULA(x * d[0] + d[1]));
    visit(op::MultiplyMultiply{}, CK_FORMULA(x * d[0] * d[1]));
    visit(op::MultiplyAddFastGelu{}, CK_FORMULA(tanh_gelu(x * d[0] + d[1])));
    visit(op::MultiplyAddFastGelu{kSigmoid}, CK_FORMULA(sigmoid_gelu(x * d[0] + d[1])),
          "(Sigmoid)");
    visit(op::ScaleAddScaleAddRelu{0.5F, -3}, CK_FORMULA(relu(0.5 * x + -3 * d[0] + d[1])));

    visit(DequantiseAddFastGelu{}, CK_FORMULA(tanh_gelu(x * d[0] * d[1] + d[2])));
    visit(RootsAndSquares{}, [](Estimate x, const Operands& d) {
        const Estimate root = min(sqrt(abs(max(x, d[0]))), d[1]);
        return gelu(root * root * approximately(-1.0 / 7));
    });
    visit(NormalizedGate{}, CK_FORMULA(sigmoid(standardized(x, d[0], d[1].value + 200))));
    visit(SkipsAnOperand{}, CK_FORMULA((x + 2 * d[0]) * d[2]));
    visit(FiveOperands{}, [](Estimate x, const Operands& d) {
        const Estimate linear = clamp((0.5 * x + d[0]) * d[1] + -2 * d[2], -20, 30);
        return swish(8 * tanh(0.125 * (hardswish(linear) + 0.25 * d[3])), 1) * d[4];
    });
}

/// A requantising functor's operands: 'b' is an i32 bias and 's' an f32 scale.
template <class Functor>
inline constexpr const char* kOperandRoles = op::kOperandsOf<Functor> == 0   ? ""
                                             : op::kOperandsOf<Functor> == 1 ? "b"
                                                                             : "bs";
template <class Activation>
inline constexpr const char* kOperandRoles<op::Activation_Mul2_Clamp<Activation>> = "s";

/// For i32 sums and an i8 result, which is the integer nearest to the formula.
template <class Visit>
void for_each_requantising_functor(Visit visit) {
    static constexpr auto kToI8 = [](Estimate x) { return clamp(x, -128, 127); };
    const op::Relu rectify;
    visit(op::Activation_Mul_Clamp{0.125F, op::PassThrough{}}, CK_FORMULA(kToI8(0.125 * x)));
    visit(op::Activation_Mul_Clamp{0.3F, rectify}, CK_FORMULA(kToI8(0.3F * relu(x))), "(Relu)");
    visit(op::Activation_Mul2_Clamp{rectify}, CK_FORMULA(kToI8(relu(x) * d[0])));
    visit(op::Mul_Activation_Mul_Clamp{100, 0x1p-7F, op::TanH{}},
          CK_FORMULA(kToI8(100 * tanh(0x1p-7 * x))));
    visit(op::RequantReluRequant{0.25F, 1.5F}, CK_FORMULA(kToI8(1.5 * relu(0.25 * x))));
    visit(op::Add_Activation_Mul_Clamp{0.25F, rectify}, CK_FORMULA(kToI8(0.25 * relu(x + d[0]))));
    visit(op::Add_Activation_Mul2_Clamp{rectify}, CK_FORMULA(kToI8(relu(x + d[0]) * d[1])));
    visit(op::Add_Mul_Activation_Mul_Clamp{100, 0x1p-7F, op::TanH{}},
          CK_FORMULA(kToI8(100 * tanh(0x1p-7 * (x + d[0])))));
    visit(op::Add_Mul2_Activation_Mul_Clamp{100, op::TanH{}},
          CK_FORMULA(kToI8(100 * tanh((x + d[0]) * d[1]))));
}

/// More functors made of steps. They would show nothing new about a kernel.
template <class Visit>
void for_each_derived_functor(Visit visit) {
    visit(op::UnaryConvert{}, CK_FORMULA(x));
    visit(op::ConvScale{0.5F, 3, -1.25F}, CK_FORMULA(x * 0.5 * 3 * -1.25));
    visit(op::ConvInvscale{0.5F, 3, 4}, CK_FORMULA(x * Estimate(1.0 / 6, kF32Rounding / 6)));
    visit(op::ConvScaleRelu{0.5F, -3, -2}, CK_FORMULA(relu(x * 0.5 * -3) * -2));
    visit(op::ConvScaleAdd{0.5F, 3, -2}, CK_FORMULA((x * 0.5 * 3 + d[0]) * -2));
    visit(op::ScaleScalePass{0.5F, -3, {}}, CK_FORMULA(x * 0.5 * -3), "(Pass)");
    visit(op::ScaleScaleRelu{0.5F, -3, {}}, CK_FORMULA(relu(x * 0.5 * -3)), "(Relu)");
}

/// Functors with a step beyond `core::StepSet::Basic`. Their formulas take exact inputs.
template <class Visit>
void for_each_extended_functor(Visit visit) {
    visit(op::UnaryDivide{-7}, CK_FORMULA(approximately(x.value / -7)));
    visit(op::UnarySquare{}, CK_FORMULA(x * x));
    visit(op::UnaryAbs{}, CK_FORMULA(abs(x)));
    visit(op::UnarySqrt{}, CK_FORMULA(sqrt(x)));
    visit(op::Sigmoid{}, CK_FORMULA(sigmoid(x)));
    visit(op::Gelu{}, CK_FORMULA(gelu(x)));
    visit(op::Max{}, CK_FORMULA(max(x, d[0])));
    visit(op::Min{}, CK_FORMULA(min(x, d[0])));
    visit(op::UnaryCombinedOp{op::Scale{3}, op::UnarySquare{}, op::Clamp{1, 90}},
          CK_FORMULA(clamp((3 * x) * (3 * x), 1, 90)), "(Square)");

    // Epsilon is large, so that any operand serves as a variance.
    visit(op::NormalizeInInfer{32}, CK_FORMULA(normalized(x, d[0], d[1].value + 32, d[2], d[3])));
    visit(op::Normalize{32},
          CK_FORMULA(normalized(x, d[0], d[1].value - d[0].value * d[0].value + 32, d[2], d[3])));
    visit(op::BiasNormalizeInInferClamp{-2, 3, 32},
          CK_FORMULA(clamp(normalized(x + d[0], d[1], d[2].value + 32, d[3], d[4]), -2, 3)));
}

#undef CK_FORMULA

}  // namespace ck::test
