#include "benchmark/candidate.hpp"

#include "common/device.hpp"

namespace ck::profiler {
namespace {

constexpr double kRotatingBytes = 150e6;  // Three times the L2 cache of an H100.
constexpr double kMaxSets = 512;          // Keeps the graph of a tiny problem within reason.
constexpr int kMinGraphCalls = 8;
constexpr long_index_t kSamples = 4096;
constexpr double kTurnMicroseconds = 2000;

int sets_for(const Problem& problem) {
    const TensorSpec output = problem.output();
    const double input_bytes = bytes_moved(problem) - (static_cast<double>(output.element_count()) *
                                                       output.element_bytes());
    return static_cast<int>(std::min(kMaxSets, (kRotatingBytes / std::max(input_bytes, 1.0)) + 1));
}

int graph_calls(int sets) { return (kMinGraphCalls + sets - 1) / sets * sets; }

}  // namespace

Arena::Arena(const Problem& problem)
    : buffers(problem, Fill::Reals, sets_for(problem)),
      verifier(problem, buffers.patterns(), kSamples),
      calls_per_replay(kOnGpu ? graph_calls(buffers.set_count()) : 1) {}

void Candidate::qualify() {
    poison_output();
    const double microseconds = time_replays(1);
    if (const std::string wrong = fault(); !wrong.empty()) throw std::runtime_error(wrong);
    estimate_ = microseconds / calls_per_replay();
}

double Candidate::take_turn() {
    const double replay_microseconds = std::max(estimate_ * calls_per_replay(), 1.0);
    const auto replays = static_cast<int>(std::ceil(kTurnMicroseconds / replay_microseconds));
    return time_replays(replays) / replays / calls_per_replay();
}

}  // namespace ck::profiler
