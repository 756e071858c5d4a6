#pragma once

#include "ck/stream_config.hpp"
#include "runtime/runtime.hpp"

namespace ck::core {

/// Calls `enqueue` as often as `config` asks, waits, and returns the timed calls' mean in
/// milliseconds.
float mean_milliseconds(const runtime::Device& device, const StreamConfig& config,
                        const std::function<void()>& enqueue);

}  // namespace ck::core
