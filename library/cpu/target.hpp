// The instruction sets that Highway compiles for, and the choice between them. Include this before
// any of Highway's headers.
#pragma once

#include <array>

// The other targets would add build time and no speed, or have vectors that cannot form arrays.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

/// The chosen instruction set's copy of a function.
#define CK_CHOSEN(function)                                                              \
    (std::array<decltype(&HWY_STATIC_DISPATCH(function)), 4>{                            \
        HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_NEON(function), \
        &HWY_STATIC_DISPATCH(function)}[ck::cpu::chosen_target()])

namespace ck::cpu {

/// The place in `CK_CHOSEN` of the set that the environment's CK_CPU_TARGET names, or else of the
/// widest that this processor has. Throws `std::invalid_argument` if no set of that name is built,
/// and `std::runtime_error` if the processor lacks it.
std::size_t chosen_target();

}  // namespace ck::cpu
