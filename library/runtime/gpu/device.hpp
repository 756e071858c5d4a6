// What the cuda and hip runtimes each add to the code that they share.
#pragma once

#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {

/// Called once for each device.
Result<Device> describe_device(int ordinal);

inline Refusal not_built_for(const std::string& architecture) {
    return {concat("the device is ", architecture,
                   ", but the library was built with GPU_TARGETS=", CK_GPU_TARGETS)};
}

}  // namespace ck::runtime
