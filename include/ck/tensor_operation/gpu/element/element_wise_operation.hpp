// Every functor but `UnaryCombinedOp`. Those defined here are called as op(y, c, d0, d1).
#pragma once

#include "ck/tensor_operation/gpu/element/binary_element_wise_operation.hpp"
#include "ck/tensor_operation/gpu/element/normalize_operation.hpp"
#include "ck/tensor_operation/gpu/element/quantization_operation.hpp"
#include "ck/tensor_operation/gpu/element/unary_element_wise_operation.hpp"

namespace ck::tensor_operation::element_wise {

/// c + d0 + d1
struct AddAdd : Composed<AddAdd> {
    static constexpr const char* name = "AddAdd";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().add(); }
};

/// FastGelu(c + d0 + d1)
struct AddAddFastGelu : Composed<AddAddFastGelu> {
    static constexpr const char* name = "AddAddFastGelu";
    CK_INLINE constexpr AddAddFastGelu(GeluForm form = GeluForm::Tanh) : form_(form) {}
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().add().fast_gelu(form_); }
    GeluForm form_;
};

/// Relu(c + d0) + d1
struct AddReluAdd : Composed<AddReluAdd> {
    static constexpr const char* name = "AddReluAdd";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().relu().add(); }
};

/// hardswish(c + d0) + d1
struct AddHardswishAdd : Composed<AddHardswishAdd> {
    static constexpr const char* name = "AddHardswishAdd";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().hardswish().add(); }
};

/// (c + d0) * d1
struct AddMultiply : Composed<AddMultiply> {
    static constexpr const char* name = "AddMultiply";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.add().multiply(); }
};

/// c * d0 + d1
struct MultiplyAdd : Composed<MultiplyAdd> {
    static constexpr const char* name = "MultiplyAdd";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.multiply().add(); }
};

/// c * d0 * d1
struct MultiplyMultiply : Composed<MultiplyMultiply> {
    static constexpr const char* name = "MultiplyMultiply";
    CK_INLINE constexpr auto GetSteps() const { return Steps<>{}.multiply().multiply(); }
};

/// FastGelu(c * d0 + d1)
struct MultiplyAddFastGelu : Composed<MultiplyAddFastGelu> {
    static constexpr const char* name = "MultiplyAddFastGelu";
    CK_INLINE constexpr MultiplyAddFastGelu(GeluForm form = GeluForm::Tanh) : form_(form) {}
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.multiply().add().fast_gelu(form_);
    }
    GeluForm form_;
};

/// Relu(alpha1 * c + alpha2 * d0 + d1)
struct ScaleAddScaleAddRelu : Composed<ScaleAddScaleAddRelu> {
    static constexpr const char* name = "ScaleAddScaleAddRelu";
    CK_INLINE constexpr ScaleAddScaleAddRelu(float alpha1 = 1, float alpha2 = 1)
        : alpha1_(alpha1), alpha2_(alpha2) {}
    CK_INLINE constexpr auto GetSteps() const {
        return Steps<>{}.scale(alpha1_).add(alpha2_).add().relu();
    }
    float alpha1_;
    float alpha2_;
};

}  // namespace ck::tensor_operation::element_wise
