// How a functor is defined: as a list of steps, which the prebuilt kernels can run. Clients define
// their own in the same way:
//
//     struct AddSoftCap : Composed<AddSoftCap> {
//         CK_INLINE constexpr auto GetSteps() const {
//             return Steps<>{}.add().scale(1 / 30.F).tanh().scale(30);
//         }
//     };
#pragma once

#include "ck/core/epilogue.hpp"
#include "ck/utility/type_convert.hpp"

namespace ck::tensor_operation::element_wise {

/// The two published formulas for FastGelu. They differ by up to 0.02.
enum class GeluForm : std::uint8_t {
    Tanh,     ///< x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2, within 5e-4 of GELU
    Sigmoid,  ///< x sigmoid(1.702 x), within 0.02 of GELU
};

/// A list of steps on a running value x. Each call returns the list with one more step.
template <int kSteps = 0, int kOperands = 0>
struct Steps {
    static_assert(kSteps <= core::kMaxSteps, "a functor has at most 12 steps");
    static_assert(kOperands <= core::kMaxOperands, "a functor reads at most 5 operands");
    static constexpr int kOperandCount = kOperands;

    core::Epilogue epilogue{};

    /// x + weight * d, where d is the next operand. With weight 0, d is not read.
    CK_INLINE constexpr auto add(float weight = 1) const { return then<Kind::Add>(weight); }
    /// x * d, where d is the next operand.
    CK_INLINE constexpr auto multiply() const { return then<Kind::Multiply>(); }
    CK_INLINE constexpr auto scale(float factor) const { return then<Kind::Scale>(factor); }
    /// NaN stays NaN.
    CK_INLINE constexpr auto clamp(float floor, float ceiling) const {
        return then<Kind::Clamp>(floor, ceiling);
    }
    CK_INLINE constexpr auto relu() const { return clamp(0, __builtin_huge_valf()); }
    CK_INLINE constexpr auto tanh() const { return then<Kind::Tanh>(); }
    CK_INLINE constexpr auto hardswish() const { return then<Kind::Hardswish>(); }
    /// x * sigmoid(beta * x)
    CK_INLINE constexpr auto swish(float beta = 1) const {
        // A cubic term too small to change a finite result. Zero would turn infinity into NaN.
        return then<Kind::SigmoidGate>(beta, beta * 1e-30F);
    }
    CK_INLINE constexpr auto fast_gelu(GeluForm form = GeluForm::Tanh) const {
        // (1 + tanh(u)) / 2 is sigmoid(2 u).
        constexpr float kLinear = 1.5957691216F;
        return form == GeluForm::Sigmoid ? swish(1.702F)
                                         : then<Kind::SigmoidGate>(kLinear, kLinear * 0.044715F);
    }

  private:
    using Kind = core::StepKind;

    template <Kind kKind>
    CK_INLINE constexpr auto then(float p = 0, float q = 0) const {
        Steps<kSteps + 1, kOperands + (core::reads_operand(kKind) ? 1 : 0)> longer{epilogue};
        longer.epilogue.steps[kSteps] = {kKind, p, q};
        longer.epilogue.count = kSteps + 1;
        return longer;
    }
};

/// How many operands `Functor` reads besides x, or -1 if it is not made of steps.
template <class Functor, class = void>
inline constexpr int kOperandsOf = -1;
template <class Functor>
inline constexpr int
    kOperandsOf<Functor, std::void_t<decltype(std::declval<const Functor&>().GetSteps())>> =
        decltype(std::declval<const Functor&>().GetSteps())::kOperandCount;

/// Gives `Functor` its call operator, from its `GetSteps()`.
template <class Functor>
struct Composed {
    /// y = steps(x, ds...), in f64 if any argument is f64 and else in f32, rounded once.
    template <class Y, class X, class... Ds>
    CK_INLINE void operator()(Y& y, const X& x, const Ds&... ds) const {
        static_assert(sizeof...(Ds) == kOperandsOf<Functor>, "wrong number of operands");
        constexpr bool kWide =
            is_same_v<Y, double> || is_same_v<X, double> || (is_same_v<Ds, double> || ...);
        using Real = std::conditional_t<kWide, double, float>;

        core::Epilogue epilogue = static_cast<const Functor&>(*this).GetSteps().epilogue;
        Real operands[] = {type_convert<Real>(ds)..., 0};
        core::drop_idle_steps(epilogue, operands);

        Real value[] = {type_convert<Real>(x)};
        const Real* next = operands;
        core::apply_epilogue<core::PreciseMath>(epilogue, value,
                                                [&](Real(&d)[1]) { d[0] = *next++; });
        y = round_to<Y>(value[0]);
    }
};

}  // namespace ck::tensor_operation::element_wise
