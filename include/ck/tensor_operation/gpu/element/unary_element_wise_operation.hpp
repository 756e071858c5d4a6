// Functors of one input, called as op(y, x).
#pragma once

#include <cfloat>

#include "ck/tensor_operation/gpu/element/composed_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// x, in y's type
struct PassThrough {
    static constexpr const char* name = "PassThrough";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}; }

    /// Not `Composed`, because it also copies what is no number, and keeps every bit of a copy.
    template <class Y, class X, Requires<is_same_v<Y, X> || kAreNumbers<Y, X>> = 0>
    CK_INLINE constexpr void operator()(Y& y, const X& x) const {
        y = round_to<Y>(x);
    }
};

/// x, in y's type
struct UnaryConvert : PassThrough {
    static constexpr const char* name = "UnaryConvert";
};

/// x, in y's type, for these two types alone
template <class Y, class X>
struct UnaryTypeConvert {
    static constexpr const char* name = "UnaryTypeConvert";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}; }

    template <class Given, Requires<is_same_v<Given, X> && kAreNumbers<Y, X>> = 0>
    CK_INLINE constexpr void operator()(Y& y, const Given& x) const {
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

/// The scales of a convolution's input, weights and output.
struct ConvScales {
    CK_INLINE constexpr ConvScales(float scale_in = 1, float scale_wei = 1, float scale_out = 1)
        : scale_in_(scale_in), scale_wei_(scale_wei), scale_out_(scale_out) {}
    float scale_in_;
    float scale_wei_;
    float scale_out_;
};

/// x * scale_in * scale_wei * scale_out
struct ConvScale : Composed<ConvScale>, ConvScales {
    static constexpr const char* name = "ConvScale";
    using ConvScales::ConvScales;
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.scale(scale_in_).scale(scale_wei_).scale(scale_out_);
    }
};

/// x / scale_in / scale_wei / scale_out, as x times one f32
struct ConvInvscale : Composed<ConvInvscale>, ConvScales {
    static constexpr const char* name = "ConvInvscale";
    using ConvScales::ConvScales;
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.scale(static_cast<float>(1.0 / scale_in_ / scale_wei_ / scale_out_));
    }
};

/// Relu(x * scale_in * scale_wei) * scale_out
struct ConvScaleRelu : Composed<ConvScaleRelu>, ConvScales {
    static constexpr const char* name = "ConvScaleRelu";
    using ConvScales::ConvScales;
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.scale(scale_in_).scale(scale_wei_).relu().scale(scale_out_);
    }
};

/// x / divider
struct UnaryDivide : Composed<UnaryDivide> {
    static constexpr const char* name = "UnaryDivide";
    CK_INLINE constexpr UnaryDivide(std::int32_t divider = 1) : divider_(divider) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.divide(divider_); }
    std::int32_t divider_;
};

/// x * x
struct UnarySquare : Composed<UnarySquare> {
    static constexpr const char* name = "UnarySquare";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.square(); }
};

/// |x|
struct UnaryAbs : Composed<UnaryAbs> {
    static constexpr const char* name = "UnaryAbs";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.abs(); }
};

/// sqrt(x)
struct UnarySqrt : Composed<UnarySqrt> {
    static constexpr const char* name = "UnarySqrt";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.sqrt(); }
};

/// 1 / (1 + exp(-x))
struct Sigmoid : Composed<Sigmoid> {
    static constexpr const char* name = "Sigmoid";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.sigmoid(); }
};

/// x (1 + erf(x / sqrt(2))) / 2
struct Gelu : Composed<Gelu> {
    static constexpr const char* name = "Gelu";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.gelu(); }
};

}  // namespace ck::tensor_operation::element_wise
