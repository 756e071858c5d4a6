#include "core/selection/timing.hpp"

#include <chrono>

namespace ck::core {
namespace {

using namespace std::chrono_literals;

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
