#pragma once

#include "ck/ck.hpp"

namespace ck::profiler {

#if defined(CK_BACKEND_CUDA) || defined(CK_BACKEND_HIP)
inline constexpr bool kOnGpu = true;
#else
inline constexpr bool kOnGpu = false;
#endif

/// Throws if no device is found.
void require_device();
/// Throws if the device has less memory than `bytes`.
void require_memory(double bytes);

}  // namespace ck::profiler
