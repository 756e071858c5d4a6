#include "benchmark/timing/glance.hpp"

#include "ck/host_utility/hip_handles.hpp"
#include "common/device.hpp"
#include "harness/bound_instance.hpp"

namespace ck::profiler {
namespace {

constexpr int kTimedCalls = kOnGpu ? 2 : 1;
/// Filling these empties a GPU's cache, and keeps it busy while the host enqueues the calls.
constexpr std::size_t kFillerBytes = kOnGpu ? 256 << 20 : 0;

// Those this near to the fastest get more looks, because a kernel's first launch is slow.
constexpr double kNearRatio = 1.5;
constexpr double kNearMicroseconds = 30;
constexpr int kMoreLooks = 2;

class Stopwatch {
  public:
    explicit Stopwatch(int sets) : sets_(sets) {}

    /// Runs on set 0, which brings the code into the cache, and gives the time of the next calls.
    double microseconds(BoundInstance& instance) {
        if (kOnGpu)
            HIP_CHECK_ERROR(
                hipMemsetAsync(filler_.GetDeviceBuffer(), 0, kFillerBytes, stream_.get()));
        instance.run(0, {stream_.get()});
        HIP_CHECK_ERROR(hipEventRecord(start_.get(), stream_.get()));
        for (int call = 1; call <= kTimedCalls; ++call) instance.run(call % sets_, {stream_.get()});
        HIP_CHECK_ERROR(hipEventRecord(stop_.get(), stream_.get()));
        return microseconds_between(start_.get(), stop_.get()) / kTimedCalls;
    }

  private:
    int sets_;
    DeviceMem filler_{kFillerBytes};
    HipHandle<hipStream_t> stream_ = make_stream();
    HipHandle<hipEvent_t> start_ = make_event();
    HipHandle<hipEvent_t> stop_ = make_event();
};

}  // namespace

std::vector<Glance> glance_at(const std::vector<Instance>& instances, const Arena& arena,
                              std::vector<std::string>& faults) {
    const int sets = std::min(arena.buffers.set_count(), 1 + kTimedCalls);
    Stopwatch stopwatch(sets);
    std::vector<Glance> glances;
    double fastest = HUGE_VAL;
    for (const Instance& instance : instances) {
        try {
            BoundInstance bound(instance, arena.buffers, sets);
            if (!bound.refusal().empty()) continue;
            arena.buffers.poison_outputs();
            double time = stopwatch.microseconds(bound);
            if (const std::string wrong = arena.verifier.fault(arena.buffers); !wrong.empty())
                throw std::runtime_error(wrong);
            for (int look = 0;
                 look < kMoreLooks && time < (kNearRatio * fastest) + kNearMicroseconds; ++look)
                time = std::min(time, stopwatch.microseconds(bound));
            fastest = std::min(fastest, time);
            glances.push_back({instance, time});
        } catch (const std::exception& error) {
            faults.push_back(instance.op->GetTypeString() + ": " + error.what());
        }
    }
    std::ranges::sort(glances, {}, &Glance::microseconds);
    return glances;
}

}  // namespace ck::profiler
