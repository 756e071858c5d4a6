// What the examples of a fixed size share. They are small, so the host can check every value.
#pragma once

#include "device_tensor.hpp"
#include "program.hpp"
#include "timing.hpp"

namespace example {

#ifdef CK_BACKEND_EMULATOR
inline constexpr ck::index_t kM = 24, kN = 64, kK = 48;
#else
inline constexpr ck::index_t kM = 192, kN = 256, kK = 320;
#endif
inline constexpr double kFlops = 2.0 * kM * kN * kK;

template <class... Ts>
Bytes bytes_in(const DeviceTensor<Ts>&... tensors) {
    return {static_cast<double>((... + (tensors.host().size() * sizeof(Ts))))};
}

/// Two right results may round to neighbouring values. Each of these allows for that in its type.
inline constexpr double kF16Tolerance = 2e-3;
inline constexpr double kBF16Tolerance = 1e-2;
/// Sums in f32 also depend on their order.
inline constexpr double kF32Tolerance = 1e-4;

}  // namespace example
