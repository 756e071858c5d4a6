// AMD devices.
#include "runtime/gpu/device.hpp"

namespace ck::runtime {
namespace {

/// "gfx90a:sramecc+:xnack-" is a gfx90a.
std::string without_features(const std::string& target) {
    return target.substr(0, target.find(':'));
}

bool is_built_for(const std::string& architecture) {
    return has_target(
        [&](const std::string& target) { return without_features(target) == architecture; });
}

}  // namespace

Result<Device> describe_device(int ordinal) {
    hipDeviceProp_t properties{};
    if (const hipError_t error = hipGetDeviceProperties(&properties, ordinal);
        error != hipSuccess) {
        return no_device(error);
    }
    const std::string architecture = without_features(properties.gcnArchName);
    if (!is_built_for(architecture)) return not_built_for(architecture);

    // On RDNA, HIP counts pairs of compute units. It does not report the Infinity Cache, which all
    // but gfx90a have, so that is taken to be the largest there is.
    const int units_in_multiprocessor = architecture.starts_with("gfx9") ? 1 : 2;
    const int cache_bytes = architecture == "gfx90a" ? properties.l2CacheSize : 256 << 20;
    return Device{
        .ordinal = ordinal,
        .architecture = architecture,
        .compute_units = properties.multiProcessorCount * units_in_multiprocessor,
        .cache_bytes = static_cast<std::size_t>(cache_bytes),
        .is_host = false,
    };
}

}  // namespace ck::runtime
