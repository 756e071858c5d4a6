// An epilogue is a short list of steps, each of which changes one running value. This file holds
// the only copy of their formulas: functors, references and every kernel evaluate these.
#pragma once

#include "ck/ck.hpp"

namespace ck::core {

inline constexpr int kMaxSteps = 12;
inline constexpr int kMaxOperands = 5;

/// x is the running value, d and e the next operands, and p and q the step's parameters. The sum
/// p + q holds a number that one f32 could not.
enum class StepKind : std::uint8_t {
    Add,          ///< x + p d
    Multiply,     ///< x d
    Scale,        ///< p x
    Clamp,        ///< x limited to [p, q]; NaN stays NaN
    SigmoidGate,  ///< x sigmoid(x (p + q x^2)): both FastGELUs, SiLU and Swish
    Tanh,         ///< tanh x
    Hardswish,    ///< x clamp(x + 3, 0, 6) / 6

    Max,            ///< The larger of x and d, or NaN if either is
    Min,            ///< The smaller of x and d, or NaN if either is
    Abs,            ///< |x|
    Square,         ///< x^2
    Sqrt,           ///< sqrt x
    Divide,         ///< x / (p + q). x times the reciprocal could miss an exact quotient.
    Sigmoid,        ///< 1 / (1 + exp(-x))
    Gelu,           ///< x (1 + erf(x / sqrt 2)) / 2
    OverDeviation,  ///< x / sqrt(d + p + q), for a variance d

    Standardize,  ///< (x - d) / sqrt(e - d^2 + p + q), for a mean d and a mean square e
};

/// Which kinds a kernel holds code for. Each set includes those before it.
enum class StepSet : std::uint8_t {
    Basic,   ///< Those up to `Hardswish`
    Matmul,  ///< Those that read at most one operand. A matmul's epilogue may have any of them.
    All,
};

struct Step {
    StepKind kind;
    float p;
    float q;
};

/// The steps that read an operand take D0, D1, ... in turn, so each operand is read once, in order.
struct Epilogue {
    Step steps[kMaxSteps];
    int count;
};

CK_INLINE constexpr int operand_count(StepKind kind) {
    switch (kind) {
        case StepKind::Add:
        case StepKind::Multiply:
        case StepKind::Max:
        case StepKind::Min:
        case StepKind::OverDeviation: return 1;
        case StepKind::Standardize: return 2;
        default: return 0;
    }
}

CK_INLINE constexpr bool reads_operand(StepKind kind) { return operand_count(kind) > 0; }

/// The smallest set that has `kind`.
CK_INLINE constexpr StepSet step_set_of(StepKind kind) {
    if (kind <= StepKind::Hardswish) return StepSet::Basic;
    return operand_count(kind) <= 1 ? StepSet::Matmul : StepSet::All;
}

CK_INLINE constexpr StepSet step_set_of(const Epilogue& epilogue) {
    StepSet set = StepSet::Basic;
    for (int index = 0; index < epilogue.count; ++index) {
        const StepSet needed = step_set_of(epilogue.steps[index].kind);
        if (needed > set) set = needed;
    }
    return set;
}

/// An operand with weight 0 is not read, so whatever it holds cannot reach the result.
CK_INLINE constexpr bool has_no_effect(const Step& step) {
    return (step.kind == StepKind::Add && step.p == 0) ||
           (step.kind == StepKind::Scale && step.p == 1);
}

/// The transcendental functions, from libm. A kernel passes faster ones with the same members.
struct PreciseMath {
    /// `scaled_sigmoid(kSigmoidScale * x)` is sigmoid(x). A scale that suits the hardware's
    /// instruction folds into the step's parameters, and so costs nothing for each value.
    static constexpr float kSigmoidScale = -1;

    static CK_INLINE float scaled_sigmoid(float x) { return 1 / (1 + expf(x)); }
    static CK_INLINE double scaled_sigmoid(double x) { return 1 / (1 + ::exp(x)); }
    static CK_INLINE float tanh(float x) { return tanhf(x); }
    static CK_INLINE double tanh(double x) { return ::tanh(x); }

    // The basic steps need none of these.
    template <class Real>
    static CK_INLINE Real quotient(Real x, Real divisor) {
        return x / divisor;
    }
    template <class Real>
    static CK_INLINE Real sqrt(Real x) {
        return ::sqrt(x);
    }
    template <class Real>
    static CK_INLINE Real over_sqrt(Real x, Real square) {
        return x / ::sqrt(square);
    }
    /// erfc(-u) is 1 + erf(u), without the cancellation where u is negative.
    template <class Real>
    static CK_INLINE Real normal_cdf(Real x) {
        return ::erfc(x * static_cast<Real>(-M_SQRT1_2)) / 2;
    }
};

/// Every step for which `Math` has the functions.
template <class Math, class = void>
inline constexpr StepSet kStepSetFor = StepSet::Basic;
template <class Math>
inline constexpr StepSet kStepSetFor<Math, std::void_t<decltype(Math::normal_cdf(0.F))>> =
    StepSet::All;

/// `normal_cdf` for a kernel: the sigmoid of an odd polynomial, fitted to within 3e-8.
template <class Math>
CK_INLINE float normal_cdf_by_sigmoid(float x) {
    constexpr float kScale = Math::kSigmoidScale;
    const float square = x * x;
    float sum = kScale * 3.51241257e-9F;
    sum = sum * square - kScale * 2.64529017e-7F;
    sum = sum * square + kScale * 7.92951549e-6F;
    sum = sum * square - kScale * 1.10612518e-4F;
    sum = sum * square - kScale * 6.51896758e-5F;
    sum = sum * square + kScale * 7.26661689e-2F;
    return Math::scaled_sigmoid(x * (sum * square + kScale * 1.59576988F));
}

template <class Real>
CK_INLINE Real clamp(Real x, Real floor, Real ceiling) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::is_same_v<Real, float>) {  // Two instructions instead of four.
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(floor));
        asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(ceiling));
        return x;
    }
#endif
    const Real raised = x < floor ? floor : x;
    return raised > ceiling ? ceiling : raised;
}

/// One step on one value. `d` and `e` matter only if the step reads them.
template <StepKind kKind, class Math, class Real>
CK_INLINE Real evaluate(const Step& step, Real x, [[maybe_unused]] Real d,
                        [[maybe_unused]] Real e = 0) {
    [[maybe_unused]] const Real p = step.p;
    [[maybe_unused]] const Real q = step.q;
    if constexpr (kKind == StepKind::Add) {
        return x + p * d;
    } else if constexpr (kKind == StepKind::Multiply) {
        return x * d;
    } else if constexpr (kKind == StepKind::Scale) {
        return p * x;
    } else if constexpr (kKind == StepKind::Clamp) {
        return clamp(x, p, q);
    } else if constexpr (kKind == StepKind::SigmoidGate) {
        const Real scale = Math::kSigmoidScale;
        return x * Math::scaled_sigmoid(x * (scale * p + scale * q * x * x));
    } else if constexpr (kKind == StepKind::Tanh) {
        return Math::tanh(x);
    } else if constexpr (kKind == StepKind::Hardswish) {
        return x * (clamp<Real>(x + 3, 0, 6) * (Real{1} / 6));
    } else if constexpr (kKind == StepKind::Max) {
        return x > d || x != x ? x : d;
    } else if constexpr (kKind == StepKind::Min) {
        return x < d || x != x ? x : d;
    } else if constexpr (kKind == StepKind::Abs) {
        return ::fabs(x);
    } else if constexpr (kKind == StepKind::Square) {
        return x * x;
    } else if constexpr (kKind == StepKind::Sqrt) {
        return Math::sqrt(x);
    } else if constexpr (kKind == StepKind::Divide) {
        return Math::quotient(x, p + q);
    } else if constexpr (kKind == StepKind::Sigmoid) {
        return Math::scaled_sigmoid(Math::kSigmoidScale * x);
    } else if constexpr (kKind == StepKind::Gelu) {
        return x * Math::normal_cdf(x);
    } else if constexpr (kKind == StepKind::OverDeviation) {
        return Math::over_sqrt(x, d + (p + q));
    } else {
        static_assert(kKind == StepKind::Standardize);
        return evaluate<StepKind::OverDeviation, Math>(step, x - d, e - d * d);
    }
}

/// One step of a kind known at compile time on N values. For each operand that the step reads,
/// `next_operand(d)` must fill `Real d[N]` with the next operand's values at the same places.
template <StepKind kKind, class Math, class Real, int N, class NextOperand>
CK_INLINE void apply_step(const Step& step, Real (&x)[N], NextOperand&& next_operand) {
    if constexpr (operand_count(kKind) == 2) {
        Real d[N];
        Real e[N];
        next_operand(d);
        next_operand(e);
        CK_UNROLL
        for (int i = 0; i < N; ++i) x[i] = evaluate<kKind, Math>(step, x[i], d[i], e[i]);
    } else if constexpr (reads_operand(kKind)) {
        Real d[N];
        next_operand(d);
        CK_UNROLL
        for (int i = 0; i < N; ++i) x[i] = evaluate<kKind, Math>(step, x[i], d[i]);
    } else {
        CK_UNROLL
        for (int i = 0; i < N; ++i) x[i] = evaluate<kKind, Math>(step, x[i], Real{});
    }
}

/// A step of any kind in `kSet` on N values. It costs one branch, which all N share. The caller
/// must have checked `step_set_of`: another step does nothing.
template <class Math, StepSet kSet = kStepSetFor<Math>, class Real, int N, class NextOperand>
CK_INLINE void apply_any_step(Step step, Real (&x)[N], NextOperand&& next_operand) {
#define CK_STEP_CASE(Kind)                                           \
    case StepKind::Kind:                                             \
        if constexpr (step_set_of(StepKind::Kind) <= kSet) {         \
            apply_step<StepKind::Kind, Math>(step, x, next_operand); \
        }                                                            \
        break
    switch (step.kind) {
        CK_STEP_CASE(Add);
        CK_STEP_CASE(Multiply);
        CK_STEP_CASE(Scale);
        CK_STEP_CASE(Clamp);
        CK_STEP_CASE(SigmoidGate);
        CK_STEP_CASE(Tanh);
        CK_STEP_CASE(Hardswish);
        CK_STEP_CASE(Max);
        CK_STEP_CASE(Min);
        CK_STEP_CASE(Abs);
        CK_STEP_CASE(Square);
        CK_STEP_CASE(Sqrt);
        CK_STEP_CASE(Divide);
        CK_STEP_CASE(Sigmoid);
        CK_STEP_CASE(Gelu);
        CK_STEP_CASE(OverDeviation);
        CK_STEP_CASE(Standardize);
    }
#undef CK_STEP_CASE
}

template <class Math, StepSet kSet = kStepSetFor<Math>, class Real, int N, class NextOperand>
CK_INLINE void apply_epilogue(const Epilogue& epilogue, Real (&x)[N], NextOperand&& next_operand) {
    for (int index = 0; index < epilogue.count; ++index) {
        apply_any_step<Math, kSet>(epilogue.steps[index], x, next_operand);
    }
}

/// Removes the steps that have no effect, and their entries from `operands`.
template <class Operand>
CK_INLINE constexpr void drop_idle_steps(Epilogue& epilogue, Operand* operands) {
    int kept_steps = 0;
    int kept_operands = 0;
    int operand = 0;
    for (int index = 0; index < epilogue.count; ++index) {
        const Step step = epilogue.steps[index];
        const bool is_kept = !has_no_effect(step);
        if (is_kept) epilogue.steps[kept_steps++] = step;
        for (int read = 0; read < operand_count(step.kind); ++read, ++operand) {
            if (is_kept) operands[kept_operands++] = operands[operand];
        }
    }
    epilogue.count = kept_steps;
}

CK_INLINE constexpr int operand_count(const Epilogue& epilogue) {
    int count = 0;
    for (int index = 0; index < epilogue.count; ++index) {
        count += operand_count(epilogue.steps[index].kind);
    }
    return count;
}

}  // namespace ck::core
