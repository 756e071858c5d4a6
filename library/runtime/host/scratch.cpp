// Scratch in host memory.
#include <new>

#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {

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
