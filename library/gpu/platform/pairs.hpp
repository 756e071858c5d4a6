// Arithmetic on two 16-bit floats in one word, where a chip has it and it keeps NaN.
#pragma once

#include "gpu/platform.hpp"

namespace ck::gpu {

#ifdef __CUDACC__
template <class T>
inline constexpr bool kHasPairMax = is_same_v<T, half_t> || is_same_v<T, bhalf_t>;

/// `max_or_nan` of each half.
template <class T>
CK_DEVICE std::uint32_t pair_max(std::uint32_t a, std::uint32_t b) {
    if constexpr (is_same_v<T, half_t>) {
        asm("max.NaN.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
        asm("max.NaN.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
}
#else
template <class T>
inline constexpr bool kHasPairMax = false;
template <class T>
CK_DEVICE std::uint32_t pair_max(std::uint32_t a, std::uint32_t b) = delete;
#endif

}  // namespace ck::gpu
