// Finding the fastest of some kernels by timing them, whatever their problem.
#pragma once

#include "ck/core/tuning.hpp"
#include "core/kernel.hpp"

namespace ck::core {

struct Entrant {
    std::string name;
    Plan plan;
    /// Enqueues one run on a set of tensors.
    std::function<void(int set, const Launch&)> launch;
};

struct Track {
    const runtime::Device& device;
    hipStream_t stream;
    /// Runs take these in turn, so that they do not find their inputs in the cache.
    int set_count;
};

/// The favourite wins a tie, so that noise does not move a choice from one search to the next.
constexpr bool beats_favourite(double microseconds, double favourite_microseconds) {
    return 1.01 * microseconds < favourite_microseconds;
}

/// `entrants` are in the order of their plans' estimates, and the first is the favourite.
SearchResult race(const std::vector<Entrant>& entrants, const Track& track);

}  // namespace ck::core
