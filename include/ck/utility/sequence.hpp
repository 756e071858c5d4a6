#pragma once

#include "ck/utility/number.hpp"

namespace ck {

/// A list of indices that is known at compile time.
template <index_t... Is>
struct Sequence {
    __host__ __device__ static constexpr index_t Size() { return sizeof...(Is); }

    __host__ __device__ static constexpr index_t At(index_t position) {
        const index_t values[] = {Is..., 0};  // The last entry keeps an empty list legal.
        return values[position];
    }
};

}  // namespace ck
