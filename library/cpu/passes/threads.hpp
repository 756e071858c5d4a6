// Sharing a pass between threads.
#pragma once

#include <omp.h>

#include "cpu/costs.hpp"

namespace ck::cpu {

/// What one core moves to and from memory in a cycle.
inline constexpr double kPassBytesPerCycle = 6;

/// Calls `work(index)` for each index below `count`. Together they read and write `bytes`.
template <class Work>
void share_out(long_index_t count, double bytes, const runtime::Device& device, const Work& work) {
    const int threads =
        std::min(threads_for(bytes / kPassBytesPerCycle, device), omp_get_max_threads());
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
    for (long_index_t index = 0; index < count; ++index) work(index);
}

}  // namespace ck::cpu
