// NVIDIA devices.
#include "runtime/gpu/device.hpp"
#include "runtime/cuda/error.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {
namespace {

int attribute(cudaDeviceAttr name, int ordinal) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, name, ordinal), "reading a device attribute");
    return value;
}

/// Code for sm_XY runs on sm_XZ where Z >= Y.
bool is_built_for(int major, int minor) {
    return has_target([&](const std::string& target) {
        const int version = std::stoi(target.substr(target.find('_') + 1));
        return version / 10 == major && version % 10 <= minor;
    });
}

}  // namespace

Result<Device> describe_device(int ordinal) {
    const int major = attribute(cudaDevAttrComputeCapabilityMajor, ordinal);
    const int minor = attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
    const std::string architecture = concat("sm_", major, minor);
    if (!is_built_for(major, minor)) return not_built_for(architecture);
    return Device{
        .ordinal = ordinal,
        .architecture = architecture,
        .compute_units = attribute(cudaDevAttrMultiProcessorCount, ordinal),
        .cache_bytes = static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize, ordinal)),
        .is_host = false,
    };
}

}  // namespace ck::runtime
