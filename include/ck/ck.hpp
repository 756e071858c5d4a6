// The root of every public header: the build's configuration, the HIP runtime and the index types.
#pragma once

#include "ck/config.h"

#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

// A real HIP runtime would hand this library memory and streams that it cannot use.
#if !defined(CK_BACKEND_HIP) && !defined(CK_HIP_SHIM)
#error "this build has its own HIP: put <prefix>/include/ck/hip_shim first on the include path"
#endif

// CK clients use these without including them, some of the C names unqualified.
#include <math.h>  // NOLINT(modernize-deprecated-headers)
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

/// Marks what the shared library exports.
#define CK_API __attribute__((visibility("default")))

/// A small function for host and device. It is always inlined, so that arrays stay in registers.
#define CK_INLINE __host__ __device__ inline __attribute__((always_inline))

/// Unrolls the next loop in device code, where an array with a run-time index leaves the registers.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define CK_UNROLL _Pragma("unroll")
#else
#define CK_UNROLL
#endif

namespace ck {

using index_t = std::int32_t;
using long_index_t = std::int64_t;

enum struct InMemoryDataOperationEnum { Set, AtomicAdd, AtomicMax, Add };

}  // namespace ck
