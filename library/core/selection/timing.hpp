#pragma once

#include "ck/host_utility/hip_handles.hpp"
#include "ck/stream_config.hpp"
#include "runtime/runtime.hpp"

namespace ck::core {

class Stopwatch {
  public:
    explicit Stopwatch(hipStream_t stream) : stream_(stream) {}

    void start() { HIP_CHECK_ERROR(hipEventRecord(start_.get(), stream_)); }

    /// Waits for the stream, and returns milliseconds.
    float stop() {
        float milliseconds = 0;
        HIP_CHECK_ERROR(hipEventRecord(stop_.get(), stream_));
        HIP_CHECK_ERROR(hipEventSynchronize(stop_.get()));
        HIP_CHECK_ERROR(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
        return milliseconds;
    }

  private:
    hipStream_t stream_;
    HipHandle<hipEvent_t> start_ = make_event();
    HipHandle<hipEvent_t> stop_ = make_event();
};

/// Calls `enqueue` as often as `config` asks, waits, and returns the timed calls' mean in
/// milliseconds.
float mean_milliseconds(const runtime::Device& device, const StreamConfig& config,
                        const std::function<void()>& enqueue);

}  // namespace ck::core
