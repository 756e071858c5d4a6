// A run is up to eight 16-bit elements of a tensor, evenly spaced: one chunk in registers.
#pragma once

#include "gpu/platform.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

CK_DEVICE std::uint16_t element_of(Chunk run, int index) {
    return static_cast<std::uint16_t>(run[index / 2] >> (index % 2 * 16));
}

CK_DEVICE std::uint32_t pack(std::uint32_t low, std::uint32_t high) { return low | high << 16; }

/// The elements from `count` on are not read, and are zero. `wide` promises a stride of 1 and the
/// chip's alignment.
CK_DEVICE Chunk load_run(const std::uint16_t* source, long_index_t stride, int count, bool wide) {
    Chunk run{};
    if (wide && count >= kRunLength) {
        run = load_global<Chunk>(source);
    } else if (count > 0) {
        // Reading the last element again spares a branch, so the eight loads are in flight at once.
        std::uint32_t elements[kRunLength];
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            const std::uint32_t element = load_global<std::uint16_t>(source);
            elements[i] = i < count ? element : 0;
            source += i + 1 < count ? stride : 0;
        }
        CK_UNROLL
        for (int i = 0; i < kRunLength; i += 2) run[i / 2] = pack(elements[i], elements[i + 1]);
    }
    return run;
}

CK_DEVICE void store_run(std::uint16_t* destination, long_index_t stride, int count, bool wide,
                         Chunk run) {
    if (wide && count >= kRunLength) {
        store_global(destination, run);
        return;
    }
    CK_UNROLL
    for (int i = 0; i < kRunLength; ++i) {
        if (i < count) store_global(destination, element_of(run, i));
        destination += stride;
    }
}

}  // namespace ck::gpu
