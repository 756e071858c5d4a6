// How the streamed kernels share out a problem, and what that costs.
#pragma once

#include "core/reduction/problem.hpp"
#include "core/reduction/walk.hpp"
#include "gpu/reduction/teams.hpp"

namespace ck::gpu {

inline constexpr int kStreamThreads = 256;
inline constexpr int kPartialsInFlight = 4;

/// Of whole runs.
template <class Reducer>
inline constexpr int kRunsInFlight = sizeof(typename Reducer::Real) == 8 ? 2 : 4;
/// As many as a thread's states leave registers for.
template <class Reducer>
inline constexpr int kResidentStreams = sizeof(typename Reducer::State) == 4 ? 3 : 2;

struct StreamFacts {
    int runs_in_flight;
    int resident_blocks;
};

template <class Reducer>
inline constexpr StreamFacts kStreamFacts{kRunsInFlight<Reducer>, kResidentStreams<Reducer>};

struct StreamShape {
    Teams teams;
    int splits;
    /// Of one thread, in one pass.
    long_index_t steps;
    double microseconds;
};

StreamShape stream_shape(const core::Reduction& problem, const core::Walk& walk, bool is_split,
                         const StreamFacts& facts, const runtime::Device& device);

/// Whether all of x is whole runs, y has the same layout, and nothing else is read from step to
/// step.
bool can_map_whole_runs(const core::Reduction& problem, const core::Walk& walk);

/// For rows of this many partial results.
Teams combining_teams(long_index_t partials);

}  // namespace ck::gpu
