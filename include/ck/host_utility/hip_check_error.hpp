#pragma once

#include "ck/ck.hpp"

namespace ck {

/// Throws std::runtime_error unless `error` is hipSuccess. `what` names the call that failed.
inline void hip_check_error(hipError_t error, const char* what = "a HIP call") {
    if (error != hipSuccess) {
        throw std::runtime_error(std::string(what) + " failed: " + hipGetErrorString(error));
    }
}

}  // namespace ck

using ck::hip_check_error;  // NOLINT(google-global-names-in-headers): older clients omit `ck::`.

#define HIP_CHECK_ERROR(call) ::ck::hip_check_error((call), #call)
