// The list of steps that defines a functor. Its type says which steps, so a call is straight-line
// code; its `epilogue` says the same as data, for the prebuilt kernels.
#pragma once

#include "ck/core/epilogue.hpp"

namespace ck::tensor_operation::element_wise {

/// The two published formulas for FastGelu. They differ by up to 0.02.
enum class GeluForm : std::uint8_t {
    Tanh,     ///< x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2, within 5e-4 of GELU
    Sigmoid,  ///< x sigmoid(1.702 x), within 0.02 of GELU
};

/// A list of steps on a running value x. Start from `Steps<>{}`: each call returns a longer list.
template <core::StepKind... kKinds>
struct Steps {
    static constexpr int kStepCount = sizeof...(kKinds);
    static constexpr int kOperandCount = (0 + ... + core::operand_count(kKinds));
    /// Whether a matmul can have them as its epilogue.
    static constexpr bool kSuitMatmul =
        ((core::step_set_of(kKinds) <= core::StepSet::Matmul) && ...);
    static_assert(kStepCount <= core::kMaxSteps, "a functor has at most 12 steps");
    static_assert(kOperandCount <= core::kMaxOperands, "a functor reads at most 5 operands");

    core::Epilogue epilogue{};

    /// x + weight * d, where d is the next operand. With weight 0, d is not read.
    CK_INLINE constexpr auto add(float weight = 1) const { return with<Kind::Add>(weight); }
    /// x * d, where d is the next operand.
    CK_INLINE constexpr auto multiply() const { return with<Kind::Multiply>(); }
    CK_INLINE constexpr auto scale(float factor) const { return with<Kind::Scale>(factor); }
    /// NaN stays NaN.
    CK_INLINE constexpr auto clamp(float floor, float ceiling) const {
        return with<Kind::Clamp>(floor, ceiling);
    }
    CK_INLINE constexpr auto relu() const { return clamp(0, __builtin_huge_valf()); }
    CK_INLINE constexpr auto tanh() const { return with<Kind::Tanh>(); }
    CK_INLINE constexpr auto hardswish() const { return with<Kind::Hardswish>(); }
    /// x * sigmoid(beta * x)
    CK_INLINE constexpr auto swish(float beta = 1) const {
        // A cubic term too small to change a finite result. Zero would turn infinity into NaN.
        return with<Kind::SigmoidGate>(beta, beta * 1e-30F);
    }
    CK_INLINE constexpr auto fast_gelu(GeluForm form = GeluForm::Tanh) const {
        // (1 + tanh(u)) / 2 is sigmoid(2 u).
        constexpr float kLinear = 1.5957691216F;
        return form == GeluForm::Sigmoid ? swish(1.702F)
                                         : with<Kind::SigmoidGate>(kLinear, kLinear * 0.044715F);
    }
    CK_INLINE constexpr auto gelu() const { return with<Kind::Gelu>(); }
    CK_INLINE constexpr auto sigmoid() const { return with<Kind::Sigmoid>(); }
    CK_INLINE constexpr auto abs() const { return with<Kind::Abs>(); }
    CK_INLINE constexpr auto square() const { return with<Kind::Square>(); }
    CK_INLINE constexpr auto sqrt() const { return with<Kind::Sqrt>(); }
    /// Unlike a scale by the reciprocal, this finds every exact quotient.
    CK_INLINE constexpr auto divide(std::int32_t divisor) const {
        return with_wide<Kind::Divide>(divisor);
    }
    /// The larger of x and the next operand, or NaN if either is.
    CK_INLINE constexpr auto max() const { return with<Kind::Max>(); }
    CK_INLINE constexpr auto min() const { return with<Kind::Min>(); }
    /// (x - mean) / sqrt(variance + epsilon), with the next two operands in that order. It counts
    /// as two steps.
    CK_INLINE constexpr auto standardize(double epsilon) const {
        return add(-1).template with_wide<Kind::OverDeviation>(epsilon);
    }
    /// As `standardize`, but the second operand is the mean square. No matmul has this step.
    CK_INLINE constexpr auto standardize_by_moments(double epsilon) const {
        return with_wide<Kind::Standardize>(epsilon);
    }

    /// These steps and then `more`, such as another functor's `GetSteps()`.
    template <core::StepKind... kMore>
    CK_INLINE constexpr auto then(const Steps<kMore...>& more) const {
        Steps<kKinds..., kMore...> longer{epilogue};
        for (int index = kStepCount; index < longer.kStepCount; ++index) {
            longer.epilogue.steps[index] = more.epilogue.steps[index - kStepCount];
        }
        longer.epilogue.count = longer.kStepCount;
        return longer;
    }

  private:
    template <core::StepKind...>
    friend struct Steps;

    using Kind = core::StepKind;

    template <Kind kKind>
    CK_INLINE constexpr auto with(float p = 0, float q = 0) const {
        Steps<kKinds..., kKind> longer{epilogue};
        longer.epilogue.steps[kStepCount] = {kKind, p, q};
        longer.epilogue.count = kStepCount + 1;
        return longer;
    }

    /// For a step whose parameter is p + q.
    template <Kind kKind>
    CK_INLINE constexpr auto with_wide(double parameter) const {
        const auto p = static_cast<float>(parameter);
        return with<kKind>(p, p == parameter ? 0 : static_cast<float>(parameter - p));
    }
};

/// How many operands `Functor` reads besides x, or -1 if it is not made of steps.
template <class Functor, class = void>
inline constexpr int kOperandsOf = -1;
template <class Functor>
inline constexpr int
    kOperandsOf<Functor, std::void_t<decltype(std::declval<const Functor&>().GetSteps())>> =
        decltype(std::declval<const Functor&>().GetSteps())::kOperandCount;

/// Whether `Functor` is made of steps that a matmul can have as its epilogue.
template <class Functor, class = void>
inline constexpr bool kIsEpilogue = false;
template <class Functor>
inline constexpr bool kIsEpilogue<Functor, std::enable_if_t<(kOperandsOf<Functor> >= 0)>> =
    decltype(std::declval<const Functor&>().GetSteps())::kSuitMatmul;

}  // namespace ck::tensor_operation::element_wise
