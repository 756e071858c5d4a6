// A functor of one input that is a chain of others.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::element_wise {

template <class... Ops>
inline constexpr bool kAreUnarySteps = ((kOperandsOf<Ops> == 0) && ...);

/// The ops from left to right, with one rounding at the end. It is made of steps if they all are.
template <class... Ops>
struct UnaryCombinedOp
    : std::conditional_t<kAreUnarySteps<Ops...>, Composed<UnaryCombinedOp<Ops...>>,
                         Computed<UnaryCombinedOp<Ops...>>> {
    static constexpr const char* name = "UnaryCombinedOp";
    constexpr UnaryCombinedOp() = default;
    CK_INLINE constexpr UnaryCombinedOp(Ops... unary_ops) : unary_ops_(unary_ops...) {}

    /// The steps of the ops from `kFirst` on.
    template <index_t kFirst = 0, Requires<kFirst >= 0 && kAreUnarySteps<Ops...>> = 0>
    CK_INLINE constexpr auto GetSteps() const {
        if constexpr (kFirst == sizeof...(Ops)) {
            return Steps<>{};
        } else {
            return unary_ops_[Number<kFirst>{}].GetSteps().then(GetSteps<kFirst + 1>());
        }
    }

    /// The ops from `kFirst` on, applied to x.
    template <index_t kFirst = 0, class Real>
    CK_INLINE Real Compute(Real x) const {
        if constexpr (kFirst == sizeof...(Ops)) {
            return x;
        } else {
            Real y{};
            unary_ops_[Number<kFirst>{}](y, x);
            return Compute<kFirst + 1>(y);
        }
    }

    Tuple<Ops...> unary_ops_;
};

using ScaleScalePass = UnaryCombinedOp<Scale, Scale, PassThrough>;
using ScaleScaleRelu = UnaryCombinedOp<Scale, Scale, Relu>;

}  // namespace ck::tensor_operation::element_wise
