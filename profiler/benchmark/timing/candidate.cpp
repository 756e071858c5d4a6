#include "benchmark/timing/candidate.hpp"

#include "ck/host_utility/hip_check_error.hpp"
#include "common/device.hpp"

namespace ck::profiler {
namespace {

constexpr double kRotatingBytes = 150e6;  // Three times the L2 cache of an H100.
constexpr double kMaxSets = 512;          // Keeps the graph of a tiny problem within reason.
constexpr int kMinGraphCalls = 8;

int sets_for(const Problem& problem, const Pace& pace) {
    return static_cast<int>(std::min({kMaxSets, (kRotatingBytes / problem.input_bytes()) + 1,
                                      std::max(pace.most_bytes / problem.bytes_moved(), 1.0)}));
}

int graph_calls(int sets) { return (kMinGraphCalls + sets - 1) / sets * sets; }

}  // namespace

double microseconds_between(hipEvent_t start, hipEvent_t stop) {
    HIP_CHECK_ERROR(hipEventSynchronize(stop));
    float milliseconds = 0;
    HIP_CHECK_ERROR(hipEventElapsedTime(&milliseconds, start, stop));
    return 1000.0 * milliseconds;
}

Arena::Arena(const Problem& problem, const Pace& pace)
    : Arena(problem, sets_for(problem, pace), pace.effort) {}

Arena::Arena(const Problem& problem, int sets, Effort effort)
    : buffers(problem, Fill::Reals, sets),
      verifier(problem, buffers.patterns(), effort),
      calls_per_replay(kOnGpu ? graph_calls(buffers.set_count()) : 1) {}

void Candidate::qualify() {
    poison_outputs();
    const double microseconds = time_replays(1);
    if (const std::string wrong = fault(); !wrong.empty()) throw std::runtime_error(wrong);
    estimate_ = microseconds / calls_per_replay();
}

double Candidate::take_turn(double microseconds) {
    const double replay_microseconds = std::max(estimate_ * calls_per_replay(), 1.0);
    const auto replays = static_cast<int>(std::ceil(microseconds / replay_microseconds));
    return time_replays(replays) / replays / calls_per_replay();
}

}  // namespace ck::profiler
