// Scratch in host memory.
#include <sys/mman.h>

#include <memory>
#include <new>

#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {
namespace {

/// glibc maps a block of 32 MiB or more afresh each time, so every call would fault in each page.
/// This is only a hint, and so may fail.
void prefer_huge_pages(void* block, std::size_t bytes) {
    constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
    if (bytes < 16 * kHugePageBytes) return;
    std::align(kHugePageBytes, kHugePageBytes, block, bytes);
    madvise(block, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
}

}  // namespace

void* allocate_scratch(const Device& /*device*/, std::size_t bytes, hipStream_t /*stream*/) {
    void* scratch = ::operator new(bytes, std::align_val_t{kScratchAlignment}, std::nothrow);
    if (scratch == nullptr) {
        throw std::runtime_error(concat("out of memory for ", bytes, " bytes of scratch"));
    }
    prefer_huge_pages(scratch, bytes);
    return scratch;
}

void free_scratch(void* scratch, hipStream_t /*stream*/) noexcept {
    ::operator delete(scratch, std::align_val_t{kScratchAlignment});
}

}  // namespace ck::runtime
