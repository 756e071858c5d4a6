#include "core/limits.hpp"

#include "core/arithmetic.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

/// Out of line, so that a check that passes needs no room for a stream.
template <class... Parts>
[[gnu::cold, gnu::noinline]] Fault refusal(Parts... parts) {
    return Refusal{concat(parts...)};
}

}  // namespace

Fault bad_size(const char* name, long_index_t size) {
    if (size < 0) return refusal(name, " is ", size, ", but no size may be negative");
    if (size > kMaxIndex) {
        return refusal(name, " is ", size, ", but the limit is ", kMaxIndex);
    }
    return {};
}

Fault bad_stride(const char* tensor, long_index_t stride, long_index_t limit) {
    if (stride >= 0 && stride <= limit) return {};
    if (stride < 0)
        return refusal("the stride of ", tensor, " is ", stride, ", but no stride may be negative");
    return refusal("the stride of ", tensor, " is ", stride, ", but the limit is ", limit);
}

Fault bad_memory(const char* tensor, const void* data, ElementType type, double elements) {
    const int element_bytes = facts_of(type).bytes;
    if (!is_aligned(data, element_bytes)) {
        return refusal("the address of ", tensor, " is ", data,
                       ", which is not a multiple of its element size, ", element_bytes);
    }
    if (const double bytes = elements * element_bytes; bytes > static_cast<double>(kMaxBytes)) {
        return refusal(tensor, " spans ", bytes, " bytes, but the limit is ", kMaxBytes);
    }
    return {};
}

Fault bad_operand_count(const char* name, const Epilogue& epilogue) {
    const int count = operand_count(epilogue);
    if (count == 0) return {};
    return refusal(name, " can read no D, but this one reads ", count);
}

}  // namespace ck::core
