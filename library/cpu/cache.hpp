// Working with the processor's caches.
#pragma once

#include "core/arithmetic.hpp"
#include "cpu/blocks.hpp"

namespace ck::cpu {

inline constexpr int kLineBytes = 64;
template <class T>
inline constexpr int kLineElements = kLineBytes / sizeof(T);

/// The stride for rows of `length`: an odd number of cache lines, so that they fall in different
/// sets of the cache.
template <class T>
constexpr int padded(int length) {
    return (ceil_div(length, kLineElements<T>) | 1) * kLineElements<T>;
}

/// A hint that cannot fault, whatever the address. A function that does nothing else must be
/// `CK_INLINE`: GCC finds that it has no effect, and drops the calls.
template <class T>
CK_INLINE void prefetch(const T* first, int count) {
    for (int i = 0; i < count; i += kLineElements<T>) __builtin_prefetch(first + i);
}

template <class T>
CK_INLINE void prefetch(Lines<T> lines, int line_count, int length) {
    for (int line = 0; line < line_count; ++line) prefetch(lines[line], length);
}

}  // namespace ck::cpu
