// Functors of one input, called as op(y, x).
#pragma once

#include <cfloat>

#include "ck/tensor_operation/gpu/element/composed_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// x, in y's type
struct PassThrough {
    static constexpr const char* name = "PassThrough";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}; }

    // Not `Composed`: a trip through f32 would lose the low bits of a large integer.
    template <class Y, class X>
    CK_INLINE constexpr void operator()(Y& y, const X& x) const {
        y = round_to<Y>(x);
    }
};

/// scale * x
struct Scale : Composed<Scale> {
    static constexpr const char* name = "Scale";
    CK_INLINE constexpr Scale(float scale = 1) : scale_(scale) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.scale(scale_); }
    float scale_;
};

/// max(x, 0)
struct Relu : Composed<Relu> {
    static constexpr const char* name = "Relu";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.relu(); }
};

/// x limited to [floor, ceil]
struct Clamp : Composed<Clamp> {
    static constexpr const char* name = "Clamp";
    CK_INLINE constexpr Clamp(float floor = 0, float ceil = FLT_MAX) : floor_(floor), ceil_(ceil) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.clamp(floor_, ceil_); }
    float floor_;
    float ceil_;
};

/// tanh(x)
struct TanH : Composed<TanH> {
    static constexpr const char* name = "TanH";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.tanh(); }
};

/// x * sigmoid(x)
struct Silu : Composed<Silu> {
    static constexpr const char* name = "Silu";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.swish(); }
};

/// x * sigmoid(beta * x)
struct Swish : Composed<Swish> {
    static constexpr const char* name = "Swish";
    CK_INLINE constexpr Swish(float beta = 1) : beta_(beta) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.swish(beta_); }
    float beta_;
};

/// An approximation of GELU: see `GeluForm`.
struct FastGelu : Composed<FastGelu> {
    static constexpr const char* name = "FastGelu";
    CK_INLINE constexpr FastGelu(GeluForm form = GeluForm::Tanh) : form_(form) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.fast_gelu(form_); }
    GeluForm form_;
};

}  // namespace ck::tensor_operation::element_wise
