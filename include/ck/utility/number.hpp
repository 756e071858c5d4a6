#pragma once

#include "ck/ck.hpp"

namespace ck {

/// An index that is known at compile time.
template <index_t N>
struct Number {
    static constexpr index_t value = N;
    __host__ __device__ constexpr operator index_t() const { return N; }
};

}  // namespace ck
