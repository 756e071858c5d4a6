// The CPU as the one device.
#include <omp.h>
#include <unistd.h>

#include "runtime/runtime.hpp"

namespace ck::runtime {

Result<const Device*> current_device() {
    // A server may report the sum of its chiplets' caches, most of which no one thread can use.
    constexpr long kLargestCache = 128L << 20;
    static const Device* const kHost = new Device{
        .ordinal = 0,
        .architecture = "cpu",
        .compute_units = omp_get_max_threads(),
        .cache_bytes = static_cast<std::size_t>(
            std::clamp(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE)), 0L,
                       kLargestCache)),
        .is_host = true,
    };
    return kHost;
}

}  // namespace ck::runtime
