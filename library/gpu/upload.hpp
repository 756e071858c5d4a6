#pragma once

#include <span>

#include "core/kernel.hpp"

namespace ck::gpu {

/// Enqueues a copy of a small table to device memory. The bytes travel as kernels' arguments, so
/// nothing waits, and a captured graph does not refer to the host's memory.
void upload(std::span<const std::byte> bytes, std::byte* to, const core::Launch& launch);

}  // namespace ck::gpu
