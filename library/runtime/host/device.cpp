// The CPU as the one device.
#include <omp.h>
#include <unistd.h>

#include "runtime/runtime.hpp"

namespace ck::runtime {

Result<const Device*> current_device() {
    static const Device* const kHost = new Device{
        .ordinal = 0,
        .architecture = "cpu",
        .compute_units = omp_get_max_threads(),
        .cache_bytes = static_cast<std::size_t>(
            std::max({sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE), 0L})),
        .is_host = true,
    };
    return kHost;
}

}  // namespace ck::runtime
