// The element types under test as run-time values, so that test bodies need not be templates.
#pragma once

#include "ck/utility/float_format.hpp"

namespace ck::test {

/// An element's bits.
using Code = std::uint16_t;

/// NaN in every type. It fills whatever a kernel must neither use nor write.
inline constexpr Code kPoison = 0xFFFF;

struct NumberType {
    const char* name;
    bool built;  ///< Whether DTYPES holds it.
    Code (*encode)(double value);
    std::vector<float> values;  ///< By code.

    float nearest(double value) const { return values[encode(value)]; }
};

const NumberType& f16();
const NumberType& bf16();

}  // namespace ck::test
