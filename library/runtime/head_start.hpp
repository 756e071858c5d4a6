// Timing kernels that are shorter than their launches.
#pragma once

#include <functional>

#include "ck/ck.hpp"

namespace ck::runtime {

/// Holds `stream` back while `enqueue` fills it, so that short kernels then run without waiting for
/// their launches. Capturing a graph would do that too, but meanwhile no other thread of the client
/// could wait for the device.
void with_head_start(hipStream_t stream, const std::function<void()>& enqueue);

}  // namespace ck::runtime
