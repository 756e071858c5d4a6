// Functors of two inputs, called as op(y, c, d). In a GEMM, c is the sum of products.
#pragma once

#include "ck/tensor_operation/gpu/element/unary_element_wise_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// c + d
struct Add : Composed<Add> {
    static constexpr const char* name = "Add";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add(); }
};

/// c - d
struct Subtract : Composed<Subtract> {
    static constexpr const char* name = "Subtract";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add(-1); }
};

/// c * d
struct Multiply : Composed<Multiply> {
    static constexpr const char* name = "Multiply";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.multiply(); }
};

/// scale * c + d
struct ScaleAdd : Composed<ScaleAdd> {
    static constexpr const char* name = "ScaleAdd";
    CK_INLINE constexpr ScaleAdd(float scale = 1) : scale_(scale) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.scale(scale_).add(); }
    float scale_;
};

/// alpha * c + beta * d. With beta = 0, d is not read.
struct Bilinear : Composed<Bilinear> {
    static constexpr const char* name = "Bilinear";
    CK_INLINE constexpr Bilinear(float alpha = 1, float beta = 1) : alpha_(alpha), beta_(beta) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.scale(alpha_).add(beta_); }
    float alpha_;
    float beta_;
};

/// Relu(c + d)
struct AddRelu : Composed<AddRelu> {
    static constexpr const char* name = "AddRelu";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().relu(); }
};

/// Clamp(c + d)
struct AddClamp : Composed<AddClamp> {
    static constexpr const char* name = "AddClamp";
    CK_INLINE constexpr AddClamp(float floor = 0, float ceil = FLT_MAX)
        : floor_(floor), ceil_(ceil) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().clamp(floor_, ceil_); }
    float floor_;
    float ceil_;
};

/// Silu(c + d)
struct AddSilu : Composed<AddSilu> {
    static constexpr const char* name = "AddSilu";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().swish(); }
};

/// hardswish(c + d), where hardswish(x) = x * clamp(x + 3, 0, 6) / 6
struct AddHardswish : Composed<AddHardswish> {
    static constexpr const char* name = "AddHardswish";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().hardswish(); }
};

/// FastGelu(c + d)
struct AddFastGelu : Composed<AddFastGelu> {
    static constexpr const char* name = "AddFastGelu";
    CK_INLINE constexpr AddFastGelu(GeluForm form = GeluForm::Tanh) : form_(form) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().fast_gelu(form_); }
    GeluForm form_;
};

/// FastGelu(c * d)
struct MultiplyFastGelu : Composed<MultiplyFastGelu> {
    static constexpr const char* name = "MultiplyFastGelu";
    CK_INLINE constexpr MultiplyFastGelu(GeluForm form = GeluForm::Tanh) : form_(form) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.multiply().fast_gelu(form_); }
    GeluForm form_;
};

/// (c * scale_in * scale_wei + d) * scale_out
struct ConvScaleAdd : Composed<ConvScaleAdd>, ConvScales {
    static constexpr const char* name = "ConvScaleAdd";
    using ConvScales::ConvScales;
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.scale(scale_in_).scale(scale_wei_).add().scale(scale_out_);
    }
};

/// The larger of c and d, or NaN if either is
struct Max : Composed<Max> {
    static constexpr const char* name = "Max";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.max(); }
};

/// The smaller of c and d, or NaN if either is
struct Min : Composed<Min> {
    static constexpr const char* name = "Min";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.min(); }
};

}  // namespace ck::tensor_operation::element_wise
