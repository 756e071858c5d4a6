#pragma once

#include <cuda_runtime_api.h>

#include "ck/host_utility/hip_check_error.hpp"

namespace ck::runtime {

/// The shim's error codes are CUDA's.
inline hipError_t to_hip(cudaError_t error) { return static_cast<hipError_t>(error); }

inline void check_cuda(cudaError_t error, const char* what) {
    hip_check_error(to_hip(error), what);
}

}  // namespace ck::runtime
