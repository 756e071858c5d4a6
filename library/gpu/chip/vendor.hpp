// What all chips of one vendor have in common.
#pragma once

#include "runtime/runtime.hpp"

namespace ck::gpu {

inline bool is_amd(const runtime::Device& device) { return device.architecture.starts_with("gfx"); }

/// What a block may have on each of the vendor's chips.
inline constexpr int kAmdLdsBytes = 64 << 10;
inline constexpr int kNvidiaLdsBytes = 99 << 10;

inline int lds_limit(const runtime::Device& device) {
    return is_amd(device) ? kAmdLdsBytes : kNvidiaLdsBytes;
}

/// The largest `lds_limit` of any device that this build can meet.
#ifdef CK_BACKEND_HIP
inline constexpr int kMostLdsBytes = kAmdLdsBytes;
#else
inline constexpr int kMostLdsBytes = kNvidiaLdsBytes;
#endif

}  // namespace ck::gpu
