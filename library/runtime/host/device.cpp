// The CPU as the one device.
#include <omp.h>
#include <unistd.h>

#include <new>

#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {

Result<const Device*> current_device() {
    static const Device kHost{
        .ordinal = 0,
        .architecture = "cpu",
        .compute_units = omp_get_max_threads(),
        .cache_bytes = static_cast<std::size_t>(
            std::max({sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE), 0L})),
        .is_host = true,
    };
    return &kHost;
}

void* allocate_scratch(const Device& /*device*/, std::size_t bytes, hipStream_t /*stream*/) {
    void* scratch = ::operator new(bytes, std::align_val_t{kScratchAlignment}, std::nothrow);
    if (scratch == nullptr) {
        throw std::runtime_error(concat("out of memory for ", bytes, " bytes of scratch"));
    }
    return scratch;
}

void free_scratch(void* scratch, hipStream_t /*stream*/) noexcept {
    ::operator delete(scratch, std::align_val_t{kScratchAlignment});
}

}  // namespace ck::runtime
