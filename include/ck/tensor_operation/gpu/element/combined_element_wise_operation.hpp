// A functor of one input that is a chain of others.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ck/utility/tuple.hpp"

namespace ck::tensor_operation::element_wise {

template <class... Ops>
inline constexpr bool kAreUnarySteps = ((kOperandsOf<Ops> == 0) && ...);

/// The ops from left to right, with one rounding at the end. It is made of steps if they all are.
template <class... Ops>
struct UnaryCombinedOp {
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

    template <class Y, class X, Requires<kAreNumbers<Y, X>> = 0>
    CK_INLINE void operator()(Y& y, const X& x) const {
        Evaluation<Y, X> evaluation(x);
        apply_from<0>(evaluation);
        y = evaluation.result();
    }

    Tuple<Ops...> unary_ops_;

  private:
    template <index_t kFirst, class Running>
    CK_INLINE void apply_from([[maybe_unused]] Running& evaluation) const {
        if constexpr (kFirst < index_t{sizeof...(Ops)}) {
            evaluation.apply(unary_ops_[Number<kFirst>{}]);
            apply_from<kFirst + 1>(evaluation);
        }
    }
};

using ScaleScalePass = UnaryCombinedOp<Scale, Scale, PassThrough>;
using ScaleScaleRelu = UnaryCombinedOp<Scale, Scale, Relu>;

}  // namespace ck::tensor_operation::element_wise
