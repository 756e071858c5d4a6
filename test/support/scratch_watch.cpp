#include "support/scratch_watch.hpp"

#include <new>

namespace ck::test {
namespace {

thread_local int* blocks_left = nullptr;

}  // namespace

ScratchWatch::ScratchWatch(int granted) : left_(granted) { blocks_left = &left_; }
ScratchWatch::~ScratchWatch() { blocks_left = nullptr; }

}  // namespace ck::test

// The form that the library calls. Its memory still comes from the usual one, for the usual delete.
// NOLINTNEXTLINE(misc-new-delete-overloads)
void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
    int* const left = ck::test::blocks_left;
    if (left != nullptr && --*left < 0) return nullptr;
    try {
        return ::operator new(bytes, alignment);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}
