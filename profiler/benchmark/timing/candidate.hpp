// Anything that the benchmark times: one of our instances, or one of a peer's ways to run the op.
#pragma once

#include "harness/verifier.hpp"

namespace ck::profiler {

/// Peers may round partial sums and intermediate tensors, so they get a wider tolerance.
inline constexpr double kPeerSlack = 4;

/// How much time a row may take.
struct Pace {
    Effort effort;
    /// The most memory that all sets take, unless one needs more. It binds where outputs are far
    /// larger than inputs, and then they push the inputs out of the cache.
    double most_bytes;
    /// How long a candidate runs in its turn, at least.
    double turn_microseconds;
    /// The least number of final rounds.
    int rounds;
};

inline constexpr Pace kThorough{{.samples = 4096, .flops = 2e7}, 8e9, 2000, 10};
inline constexpr Pace kBrisk{{.samples = 512, .flops = 4e6}, 6e8, 500, 4};

/// Waits for `stop`.
double microseconds_between(hipEvent_t start, hipEvent_t stop);

/// The data that candidates run on, and the answers for it.
struct Arena {
    /// With enough sets that none stays in the cache.
    explicit Arena(const Problem& problem, const Pace& pace = kThorough);
    Arena(const Problem& problem, int sets, Effort effort = kThorough.effort);

    Buffers buffers;
    Verifier verifier;
    /// On a GPU a replay is one graph that passes over every set. On the CPU it is one call.
    int calls_per_replay;
    /// The set for the next call on the CPU. Candidates share it, so none finds its data cached.
    int next_set = 0;
};

class Candidate {
  public:
    explicit Candidate(std::string name) : name_(std::move(name)) {}
    virtual ~Candidate() = default;

    const std::string& name() const { return name_; }

    /// Runs on poisoned outputs, and throws unless the result is right. Only then can it be timed.
    void qualify();
    /// The microseconds that a call took in `qualify`.
    double estimate() const { return estimate_; }
    /// Runs for about `microseconds`, and returns those that a call took.
    double take_turn(double microseconds);
    /// As `Buffers::read_output`.
    virtual std::vector<double> read_output(std::size_t number, const Extents& offsets) = 0;

  private:
    virtual int calls_per_replay() const = 0;
    virtual void poison_outputs() = 0;
    /// Empty if the outputs of set 0 are right.
    virtual std::string fault() = 0;
    /// The microseconds that `replays` take in all. One more replay goes before them untimed: it
    /// wakes the device, and hides the time that the host takes to launch the others.
    virtual double time_replays(int replays) = 0;

    std::string name_;
    double estimate_ = 0;
};

using Candidates = std::vector<std::unique_ptr<Candidate>>;

}  // namespace ck::profiler
