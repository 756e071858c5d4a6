// Sharing a pass between threads.
#pragma once

#include "cpu/schedule.hpp"

namespace ck::cpu {

/// Calls `work(first, end)` for ranges that cover `count` indices. Together they read and write
/// `bytes`.
template <class Work>
void share_ranges(long_index_t count, double bytes, const runtime::Device& device,
                  const Work& work) {
    const int threads = threads_for(0, bytes, device);
    // With one task each, threads always meet the memory that their caches hold from last time.
    constexpr double kCachedBytes = 1 << 20;
    const Cut cut(count, 1, bytes < threads * kCachedBytes ? threads : tasks_for(threads));
    run_tasks(cut.parts(), threads, [&](long_index_t task, int /*thread*/) {
        work(cut.start(task), cut.start(task + 1));
    });
}

/// The same, with `work(index)`.
template <class Work>
void share_out(long_index_t count, double bytes, const runtime::Device& device, const Work& work) {
    share_ranges(count, bytes, device, [&](long_index_t first, long_index_t end) {
        for (long_index_t index = first; index < end; ++index) work(index);
    });
}

}  // namespace ck::cpu
