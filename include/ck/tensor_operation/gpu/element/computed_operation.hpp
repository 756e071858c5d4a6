// How a functor is defined when no steps express it: as one formula. Host and device code can call
// it, but it cannot be the epilogue of a prebuilt kernel.
#pragma once

#include "ck/tensor_operation/gpu/element/operand_types.hpp"

namespace ck::tensor_operation::element_wise {

/// Gives `Functor` its call operator, from a `Compute` that takes `kInputs` floats or doubles.
template <class Functor, std::size_t kInputs = 1>
struct Computed {
    /// y = Compute(xs...), rounded once. An integer that f32 cannot hold counts as an f64.
    template <class Y, class... Xs, Requires<kAreNumbers<Y, Xs...> && sizeof...(Xs) == kInputs> = 0>
    CK_INLINE void operator()(Y& y, const Xs&... xs) const {
        using Real =
            RealFor<Y, std::conditional_t<(kIsInteger<Xs> && sizeof(Xs) > 2), double, Xs>...>;
        y = round_to<Y>(static_cast<const Functor&>(*this).Compute(type_convert<Real>(xs)...));
    }
};

}  // namespace ck::tensor_operation::element_wise
