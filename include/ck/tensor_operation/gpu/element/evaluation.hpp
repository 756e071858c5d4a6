// One call of a functor that is made of steps.
#pragma once

#include "ck/tensor_operation/gpu/element/operand_types.hpp"
#include "ck/tensor_operation/gpu/element/steps.hpp"

namespace ck::tensor_operation::element_wise {

/// The running value of a call op(y, x, ds...). Steps run in f32, or in f64 if any argument is.
/// An integer x stays exact for as long as `stays_exact` allows.
template <class Y, class X, class... Ds>
class Evaluation {
  public:
    CK_INLINE explicit Evaluation(const X& x, const Ds&... ds)
        : value_(type_convert<Wide>(x)), operands_{{type_convert<Wide>(ds), kIsInteger<Ds>}...} {}

    /// Each step that reads an operand takes the next one.
    template <core::StepKind... kKinds>
    CK_INLINE void run(const Steps<kKinds...>& steps) {
        [[maybe_unused]] const core::Step* step = steps.epilogue.steps;
        (run_step<kKinds>(*step++), ...);
    }

    /// A functor of one input, whether or not it is made of steps.
    template <class Functor>
    CK_INLINE void apply(const Functor& functor) {
        if constexpr (kOperandsOf<Functor> == 0) {
            run(functor.GetSteps());
        } else {
            Real result{};
            functor(result, static_cast<Real>(value_));
            value_ = result;
            is_exact_ = false;
        }
    }

    CK_INLINE Y result() const { return round_to<Y>(value_); }

  private:
    using Real = RealFor<Y, X, Ds...>;
    /// f64 holds every i32, and every sum or product of them that an i32 can hold.
    using Wide = std::conditional_t<kIsInteger<X>, double, Real>;

    struct Operand {
        Wide value;
        bool is_integer;
    };

    /// A matmul adds and subtracts integers exactly, and does the rest in f32. So does a call,
    /// except that one on integers alone keeps exact whatever has a whole result.
    static CK_INLINE bool stays_exact(core::StepKind kind, float p, const Operand& d) {
        using Kind = core::StepKind;
        if (kind == Kind::Add && d.is_integer && fabsf(p) == 1) return true;
        if (!(kIsInteger<Y> && ... && kIsInteger<Ds>)) return false;
        switch (kind) {
            case Kind::Add:
            case Kind::Scale: return p == rintf(p);
            case Kind::Multiply:
            case Kind::Clamp:
            case Kind::Max:
            case Kind::Min:
            case Kind::Abs:
            case Kind::Square:
            case Kind::Sqrt:
            case Kind::Divide: return true;
            default: return false;
        }
    }

    template <core::StepKind kKind>
    CK_INLINE void run_step(const core::Step& step) {
        const Operand d = core::operand_count(kKind) > 0 ? operands_[next_operand_++] : Operand{};
        const Operand e = core::operand_count(kKind) > 1 ? operands_[next_operand_++] : Operand{};
        if (core::has_no_effect(step)) return;
        if constexpr (kIsInteger<X>) {
            is_exact_ = is_exact_ && stays_exact(kKind, step.p, d);
            if (is_exact_) {
                value_ = core::evaluate<kKind, core::PreciseMath>(step, value_, d.value, e.value);
                return;
            }
        }
        value_ = core::evaluate<kKind, core::PreciseMath>(step, static_cast<Real>(value_),
                                                          static_cast<Real>(d.value),
                                                          static_cast<Real>(e.value));
    }

    Wide value_;
    Operand operands_[sizeof...(Ds) + 1];
    int next_operand_ = 0;
    bool is_exact_ = kIsInteger<X>;
};

}  // namespace ck::tensor_operation::element_wise
