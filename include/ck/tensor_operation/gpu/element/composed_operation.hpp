// How a functor is defined: as a list of steps, which the prebuilt kernels can run. Clients define
// their own in the same way:
//
//     struct AddSoftCap : Composed<AddSoftCap> {
//         CK_INLINE constexpr auto GetSteps() const {
//             return Steps<>{}.add().scale(1 / 30.F).tanh().scale(30);
//         }
//     };
#pragma once

#include "ck/tensor_operation/gpu/element/evaluation.hpp"

namespace ck::tensor_operation::element_wise {

/// Gives `Functor` its call operator, from its `GetSteps()`.
template <class Functor>
struct Composed {
    /// y = steps(x, ds...), rounded once. It takes numbers, and one D for each operand.
    template <class Y, class X, class... Ds, class Self = Functor,
              Requires<kAreNumbers<Y, X, Ds...>&& int{sizeof...(Ds)} == kOperandsOf<Self>> = 0>
    CK_INLINE void operator()(Y& y, const X& x, const Ds&... ds) const {
        Evaluation<Y, X, Ds...> evaluation(x, ds...);
        evaluation.run(static_cast<const Functor&>(*this).GetSteps());
        y = evaluation.result();
    }
};

}  // namespace ck::tensor_operation::element_wise
