// What each op must give, worked out in f64 from the tests' own formulas.
#pragma once

#include "gemm/tensors.hpp"

namespace ck::test {

/// How a kernel adds up products.
enum class Summation : std::uint8_t {
    Full,    ///< In f32, i32 or f64.
    Coarse,  ///< Each 128 to about 13 bits below the largest, as Hopper does 8-bit floats.
};

/// What the elements of `output` may be. A reduction's depend on the last download of E.
Pattern<Bounds> bounds_of(Role output, const Tensors& tensors, Summation summation);

}  // namespace ck::test
