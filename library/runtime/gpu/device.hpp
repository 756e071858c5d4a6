// What the cuda and hip runtimes each add to the code that they share.
#pragma once

#include <sstream>

#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {

/// Called once for each device.
Result<Device> describe_device(int ordinal);

/// Whether `matches` holds for one of the GPU_TARGETS that the library was built with.
template <class Predicate>
bool has_target(const Predicate& matches) {
    std::istringstream targets(CK_GPU_TARGETS);
    for (std::string target; std::getline(targets, target, ';');) {
        if (matches(target)) return true;
    }
    return false;
}

inline Refusal no_device(hipError_t error) {
    return {concat("no device was found: ", hipGetErrorString(error))};
}

inline Refusal not_built_for(const std::string& architecture) {
    return {concat("the device is ", architecture,
                   ", but the library was built with GPU_TARGETS=", CK_GPU_TARGETS)};
}

}  // namespace ck::runtime
