#include "common/device.hpp"

#include "ck/host_utility/hip_check_error.hpp"
#include "common/text.hpp"

namespace ck::profiler {

void require_device() {
    int count = 0;
    const hipError_t error = hipGetDeviceCount(&count);
    if (error != hipSuccess || count == 0) {
        throw std::runtime_error(
            std::string("no device was found for the " CK_BACKEND_NAME " back end: ") +
            hipGetErrorString(error != hipSuccess ? error : hipErrorNoDevice));
    }
}

void require_memory(double bytes) {
    require_device();
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    HIP_CHECK_ERROR(hipMemGetInfo(&free_bytes, &total_bytes));
    // What a host calls free leaves out the file cache, which it would give up.
    const auto usable = static_cast<double>(kOnGpu ? free_bytes : total_bytes);
    if (bytes > usable) {
        throw std::runtime_error("the tensors need " + fixed(bytes / 1e9, 1) +
                                 " GB of memory, but the device has " + fixed(usable / 1e9, 1));
    }
}

}  // namespace ck::profiler
