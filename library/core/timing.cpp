#include "core/timing.hpp"

#include <chrono>

#include "ck/host_utility/hip_handles.hpp"

namespace ck::core {
namespace {

using namespace std::chrono_literals;

class Stopwatch {
  public:
    explicit Stopwatch(hipStream_t stream) : stream_(stream) {}

    void start() { HIP_CHECK_ERROR(hipEventRecord(start_.get(), stream_)); }

    /// Waits for the stream.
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

/// Returns how many calls it made. Counts chosen for a GPU would take minutes on a CPU, so there
/// the calls stop once `host_limit` has passed.
int repeat(const runtime::Device& device, int count, std::chrono::milliseconds host_limit,
           const std::function<void()>& call) {
    const auto deadline = std::chrono::steady_clock::now() + host_limit;
    int calls = 0;
    while (calls < count) {
        call();
        ++calls;
        if (device.is_host && std::chrono::steady_clock::now() > deadline) break;
    }
    return calls;
}

}  // namespace

float mean_milliseconds(const runtime::Device& device, const StreamConfig& config,
                        const std::function<void()>& enqueue) {
    repeat(device, config.cold_niters_, 200ms, enqueue);

    const auto timed_repeats = [&](const std::function<void()>& call) {
        return static_cast<float>(repeat(device, std::max(config.nrepeat_, 1), 800ms, call));
    };
    Stopwatch stopwatch(config.stream_id_);
    if (!config.flush_cache && config.rotating_count <= 1) {
        stopwatch.start();
        const float calls = timed_repeats(enqueue);
        return stopwatch.stop() / calls;
    }

    const std::size_t evicting_bytes = 2 * device.cache_bytes;
    const runtime::Scratch evictor(device, evicting_bytes, config.stream_id_);
    float total = 0;
    const float calls = timed_repeats([&] {
        HIP_CHECK_ERROR(hipMemsetAsync(evictor.data(), 0, evicting_bytes, config.stream_id_));
        stopwatch.start();
        enqueue();
        total += stopwatch.stop();
    });
    return total / calls;
}

}  // namespace ck::core
