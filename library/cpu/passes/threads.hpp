// Sharing a pass between threads.
#pragma once

#include "cpu/schedule.hpp"

namespace ck::cpu {

/// What one core moves to and from memory in a cycle.
inline constexpr double kPassBytesPerCycle = 6;

/// Calls `work(index)` for each index below `count`. Together they read and write `bytes`.
template <class Work>
void share_out(long_index_t count, double bytes, const runtime::Device& device, const Work& work) {
    const int threads = threads_for(bytes / kPassBytesPerCycle, device);
    const Cut cut(count, 1, tasks_for(threads));
    run_tasks(cut.parts(), threads, [&](long_index_t task, int /*thread*/) {
        const long_index_t end = cut.start(task + 1);
        for (long_index_t index = cut.start(task); index < end; ++index) work(index);
    });
}

}  // namespace ck::cpu
