// Functors that bring an i32 sum c back to the range of i8. Below, q(v) is v limited to
// [-128, 127], `bias` is an integer operand, and `s` is an operand that holds a scale.
#pragma once

#include "ck/tensor_operation/gpu/element/unary_element_wise_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// What an operand of a requantising functor holds.
enum class QuantizationOperand : std::uint8_t { Bias, Scale };

/// q(StepsAfter(activation(StepsBefore(c)))), with those two lists from `Functor`. It is made of
/// steps if the activation is.
template <class Functor, class Activation, QuantizationOperand... kOperands>
struct Requantizing {
    CK_INLINE constexpr Requantizing(Activation activation) : activationOp_(activation) {}

    template <class Act = Activation, Requires<kOperandsOf<Act> == 0> = 0>
    CK_INLINE constexpr auto GetSteps() const {
        return self().StepsBefore().then(activationOp_.GetSteps()).then(last_steps());
    }

    /// A scale is no integer. The bias of an integer sum is one.
    template <class X, class D>
    static constexpr bool suits(QuantizationOperand operand) {
        return operand == QuantizationOperand::Scale ? kIsReal<D> : kIsInteger<D> || kIsReal<X>;
    }

    /// y is a signed integer. To model the op in floats, y and c may both be f32 or f64.
    template <class Y, class X, class... Ds>
    static constexpr bool takes() {
        if constexpr (kAreNumbers<Y, X, Ds...> && sizeof...(Ds) == sizeof...(kOperands)) {
            const bool in_floats = std::is_floating_point_v<Y> && std::is_floating_point_v<X>;
            return ((kIsSignedInteger<Y> || in_floats) && ... && suits<X, Ds>(kOperands));
        } else {
            return false;
        }
    }

    template <class Y, class X, class... Ds, Requires<takes<Y, X, Ds...>()> = 0>
    CK_INLINE void operator()(Y& y, const X& x, const Ds&... ds) const {
        Evaluation<Y, X, Ds...> evaluation(x, ds...);
        evaluation.run(self().StepsBefore());
        evaluation.apply(activationOp_);
        evaluation.run(last_steps());
        y = evaluation.result();
    }

    Activation activationOp_;

  private:
    CK_INLINE constexpr const Functor& self() const { return static_cast<const Functor&>(*this); }
    CK_INLINE constexpr auto last_steps() const { return self().StepsAfter().clamp(-128, 127); }
};

/// q(requantScale * activation(c))
template <class Activation>
struct Activation_Mul_Clamp : Requantizing<Activation_Mul_Clamp<Activation>, Activation> {
    static constexpr const char* name = "Activation_Mul_Clamp";
    CK_INLINE constexpr Activation_Mul_Clamp(float requant_scale, Activation activation)
        : Activation_Mul_Clamp::Requantizing(activation), requantScale_(requant_scale) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}; }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(requantScale_); }
    float requantScale_;
};

/// q(s * activation(c))
template <class Activation>
struct Activation_Mul2_Clamp
    : Requantizing<Activation_Mul2_Clamp<Activation>, Activation, QuantizationOperand::Scale> {
    static constexpr const char* name = "Activation_Mul2_Clamp";
    CK_INLINE constexpr Activation_Mul2_Clamp(Activation activation)
        : Activation_Mul2_Clamp::Requantizing(activation) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}; }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.multiply(); }
};

/// q(scale_z_inv * activation(scaleAcc * c))
template <class Activation>
struct Mul_Activation_Mul_Clamp : Requantizing<Mul_Activation_Mul_Clamp<Activation>, Activation> {
    static constexpr const char* name = "Mul_Activation_Mul_Clamp";
    CK_INLINE constexpr Mul_Activation_Mul_Clamp(float scale_z_inv, float scale_acc,
                                                 Activation activation)
        : Mul_Activation_Mul_Clamp::Requantizing(activation),
          scale_z_inv_(scale_z_inv),
          scaleAcc_(scale_acc) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.scale(scaleAcc_); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(scale_z_inv_); }
    float scale_z_inv_;
    float scaleAcc_;
};

/// q(requantScale * activation(c + bias))
template <class Activation>
struct Add_Activation_Mul_Clamp
    : Requantizing<Add_Activation_Mul_Clamp<Activation>, Activation, QuantizationOperand::Bias> {
    static constexpr const char* name = "Add_Activation_Mul_Clamp";
    CK_INLINE constexpr Add_Activation_Mul_Clamp(float requant_scale, Activation activation)
        : Add_Activation_Mul_Clamp::Requantizing(activation), requantScale_(requant_scale) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.add(); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(requantScale_); }
    float requantScale_;
};

/// q(s * activation(c + bias))
template <class Activation>
struct Add_Activation_Mul2_Clamp
    : Requantizing<Add_Activation_Mul2_Clamp<Activation>, Activation, QuantizationOperand::Bias,
                   QuantizationOperand::Scale> {
    static constexpr const char* name = "Add_Activation_Mul2_Clamp";
    CK_INLINE constexpr Add_Activation_Mul2_Clamp(Activation activation)
        : Add_Activation_Mul2_Clamp::Requantizing(activation) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.add(); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.multiply(); }
};

/// q(scale_z_inv * activation(scaleAcc * (c + bias)))
template <class Activation>
struct Add_Mul_Activation_Mul_Clamp : Requantizing<Add_Mul_Activation_Mul_Clamp<Activation>,
                                                   Activation, QuantizationOperand::Bias> {
    static constexpr const char* name = "Add_Mul_Activation_Mul_Clamp";
    CK_INLINE constexpr Add_Mul_Activation_Mul_Clamp(float scale_z_inv, float scale_acc,
                                                     Activation activation)
        : Add_Mul_Activation_Mul_Clamp::Requantizing(activation),
          scale_z_inv_(scale_z_inv),
          scaleAcc_(scale_acc) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.add().scale(scaleAcc_); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(scale_z_inv_); }
    float scale_z_inv_;
    float scaleAcc_;
};

/// q(scale_z_inv * activation(s * (c + bias)))
template <class Activation>
struct Add_Mul2_Activation_Mul_Clamp
    : Requantizing<Add_Mul2_Activation_Mul_Clamp<Activation>, Activation, QuantizationOperand::Bias,
                   QuantizationOperand::Scale> {
    static constexpr const char* name = "Add_Mul2_Activation_Mul_Clamp";
    CK_INLINE constexpr Add_Mul2_Activation_Mul_Clamp(float scale_z_inv, Activation activation)
        : Add_Mul2_Activation_Mul_Clamp::Requantizing(activation), scale_z_inv_(scale_z_inv) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.add().multiply(); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(scale_z_inv_); }
    float scale_z_inv_;
};

/// q(scaleRelu * Relu(scaleGemm * c))
struct RequantReluRequant : Requantizing<RequantReluRequant, Relu> {
    static constexpr const char* name = "RequantReluRequant";
    CK_INLINE constexpr RequantReluRequant(float scale_gemm, float scale_relu)
        : Requantizing(Relu{}), scaleGemm_(scale_gemm), scaleRelu_(scale_relu) {}
    CK_INLINE constexpr auto StepsBefore() const { return Steps<>{}.scale(scaleGemm_); }
    CK_INLINE constexpr auto StepsAfter() const { return Steps<>{}.scale(scaleRelu_); }
    float scaleGemm_;
    float scaleRelu_;
};

}  // namespace ck::tensor_operation::element_wise
