// An epilogue is a short list of steps, each of which changes one running value. This file holds
// the only copy of their formulas: functors, references and every kernel evaluate these.
#pragma once

#include "ck/ck.hpp"

namespace ck::core {

inline constexpr int kMaxSteps = 12;
inline constexpr int kMaxOperands = 5;

/// x is the running value, d the next operand, and p and q the step's parameters.
enum class StepKind : std::uint8_t {
    Add,          ///< x + p d
    Multiply,     ///< x d
    Scale,        ///< p x
    Clamp,        ///< x limited to [p, q]; NaN stays NaN
    SigmoidGate,  ///< x sigmoid(x (p + q x^2)): both FastGELUs, SiLU and Swish
    Tanh,         ///< tanh x
    Hardswish,    ///< x clamp(x + 3, 0, 6) / 6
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

CK_INLINE constexpr bool reads_operand(StepKind kind) {
    return kind == StepKind::Add || kind == StepKind::Multiply;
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
};

template <class Real>
CK_INLINE constexpr Real clamp(Real x, Real floor, Real ceiling) {
    const Real raised = x < floor ? floor : x;
    return raised > ceiling ? ceiling : raised;
}

/// One step on one value. `d` matters only if the step reads an operand.
template <StepKind kKind, class Math, class Real>
CK_INLINE Real evaluate(const Step& step, Real x, [[maybe_unused]] Real d) {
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
    } else {
        static_assert(kKind == StepKind::Hardswish);
        return x * (clamp<Real>(x + 3, 0, 6) * (Real{1} / 6));
    }
}

/// One step of a kind known at compile time on N values. If the step reads an operand,
/// `next_operand(d)` must fill `Real d[N]` with the next operand's values at the same places.
template <StepKind kKind, class Math, class Real, int N, class NextOperand>
CK_INLINE void apply_step(const Step& step, Real (&x)[N], NextOperand&& next_operand) {
    if constexpr (reads_operand(kKind)) {
        Real d[N];
        next_operand(d);
        CK_UNROLL
        for (int i = 0; i < N; ++i) x[i] = evaluate<kKind, Math>(step, x[i], d[i]);
    } else {
        CK_UNROLL
        for (int i = 0; i < N; ++i) x[i] = evaluate<kKind, Math>(step, x[i], Real{});
    }
}

/// A step of any kind on N values. It costs one branch, which all N share.
template <class Math, class Real, int N, class NextOperand>
CK_INLINE void apply_any_step(Step step, Real (&x)[N], NextOperand&& next_operand) {
    using K = StepKind;
    switch (step.kind) {
        case K::Add: apply_step<K::Add, Math>(step, x, next_operand); break;
        case K::Multiply: apply_step<K::Multiply, Math>(step, x, next_operand); break;
        case K::Scale: apply_step<K::Scale, Math>(step, x, next_operand); break;
        case K::Clamp: apply_step<K::Clamp, Math>(step, x, next_operand); break;
        case K::SigmoidGate: apply_step<K::SigmoidGate, Math>(step, x, next_operand); break;
        case K::Tanh: apply_step<K::Tanh, Math>(step, x, next_operand); break;
        case K::Hardswish: apply_step<K::Hardswish, Math>(step, x, next_operand); break;
    }
}

template <class Math, class Real, int N, class NextOperand>
CK_INLINE void apply_epilogue(const Epilogue& epilogue, Real (&x)[N], NextOperand&& next_operand) {
    for (int index = 0; index < epilogue.count; ++index) {
        apply_any_step<Math>(epilogue.steps[index], x, next_operand);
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
        if (!has_no_effect(step)) {
            epilogue.steps[kept_steps++] = step;
            if (reads_operand(step.kind)) operands[kept_operands++] = operands[operand];
        }
        if (reads_operand(step.kind)) ++operand;
    }
    epilogue.count = kept_steps;
}

CK_INLINE constexpr int operand_count(const Epilogue& epilogue) {
    int count = 0;
    for (int index = 0; index < epilogue.count; ++index) {
        if (reads_operand(epilogue.steps[index].kind)) ++count;
    }
    return count;
}

}  // namespace ck::core
