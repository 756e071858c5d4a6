// Cutting an output into blocks, and sharing them between threads.
#pragma once

#include <omp.h>

#include <atomic>

#include "core/arithmetic.hpp"
#include "cpu/blocks.hpp"
#include "cpu/costs.hpp"

namespace ck::cpu {

/// A length cut into nearly equal parts, each a multiple of `unit` but for the last.
class Cut {
  public:
    Cut(long_index_t length, int unit, long_index_t parts)
        : length_(length), unit_(unit), units_each_(ceil_div(length, unit)) {
        // Divisions would be much of a tiny matmul's time.
        if (parts <= 1 || units_each_ <= 1) return;
        parts_ = std::min(parts, units_each_);
        longer_parts_ = units_each_ % parts_;
        units_each_ /= parts_;
    }

    /// No part is longer than `most`, which is a multiple of `unit`.
    static Cut to_fit(long_index_t length, int unit, int most) {
        return {length, unit, length <= most ? 1 : ceil_div(length, most)};
    }

    long_index_t parts() const { return parts_; }
    long_index_t start(long_index_t part) const {
        return std::min((part * units_each_ + std::min(part, longer_parts_)) * unit_, length_);
    }
    int size(long_index_t part) const { return static_cast<int>(start(part + 1) - start(part)); }
    double mean_size() const { return real(length_) / real(parts_); }
    /// Room for any part, in whole units.
    int capacity() const {
        return static_cast<int>(units_each_ + (longer_parts_ > 0 ? 1 : 0)) * unit_;
    }

    /// The same length in at least `parts` parts, or as near to that as its units allow.
    Cut into(long_index_t parts) const { return {length_, unit_, std::max(parts_, parts)}; }

  private:
    long_index_t length_;
    int unit_;
    long_index_t parts_ = 1;
    long_index_t units_each_;
    /// The first few parts have one unit more.
    long_index_t longer_parts_ = 0;
};

/// The blocks of one matrix.
class Grid {
  public:
    /// Cuts finer where that lets `threads` threads finish a batch of `matrices` sooner.
    Grid(const Cut& rows, const Cut& columns, long_index_t matrices, int threads)
        : rows_(rows), columns_(columns) {
        if (threads == 1) return;
        // In multiply-adds for each step along K. Packing an element costs about eight.
        const auto duration = [&](const Cut& down, const Cut& across) {
            const double blocks = real(matrices) * real(down.parts() * across.parts());
            const double height = down.size(0);
            // A thread that has whole bands has their narrow blocks too.
            const bool shares_bands = matrices * down.parts() % threads == 0;
            const double width = shares_bands ? across.mean_size() : across.size(0);
            return std::ceil(blocks / threads) * (height * width + 8 * (height + width));
        };
        double best = duration(rows, columns);
        for (int extra = 0; extra < threads; extra += 1 + extra / 8) {
            const Cut down = rows.into(rows.parts() + extra);
            // As many columns as fill the last round.
            const long_index_t bands = matrices * down.parts();
            const Cut across = columns.into(round_up(bands * columns.parts(), threads) / bands);
            if (const double time = duration(down, across); time < best) {
                best = time;
                rows_ = down;
                columns_ = across;
            }
        }
    }

    int block_rows() const { return rows_.capacity(); }
    int block_columns() const { return columns_.capacity(); }
    long_index_t blocks() const { return rows_.parts() * columns_.parts(); }

    Block block(long_index_t index) const {
        const long_index_t row = index / columns_.parts();
        const long_index_t column = index % columns_.parts();
        return {rows_.start(row), columns_.start(column), rows_.size(row), columns_.size(column)};
    }

  private:
    Cut rows_;
    Cut columns_;
};

/// With this many tasks, threads finish close together.
constexpr int tasks_for(int threads) { return threads == 1 ? 1 : 32 * threads; }

/// Calls `work(task, thread)` for every task, on up to `threads` threads, which each have their own
/// copy of `work`. A thread goes through its own range of tasks, and then helps with the others'.
/// So threads keep to memory of their own, often that which their caches hold from last time.
template <class Work>
void run_tasks(long_index_t tasks, int threads, Work work) {
    threads = std::min(threads, omp_get_max_threads());
    if (threads == 1) {
        for (long_index_t task = 0; task < tasks; ++task) work(task, 0);
        return;
    }
    // Processors fetch cache lines in pairs.
    struct alignas(128) Range {
        long_index_t next;
        long_index_t end;

        long_index_t take() {
            return std::atomic_ref(next).fetch_add(1, std::memory_order_relaxed);
        }
    };
    constexpr int kMostRanges = 64;
    Range ranges[kMostRanges];
    const Cut cut(tasks, 1, std::min(threads, kMostRanges));
    const auto count = static_cast<int>(cut.parts());
    for (int i = 0; i < count; ++i) ranges[i] = {cut.start(i), cut.start(i + 1)};
#pragma omp parallel num_threads(threads) firstprivate(work)
    {
        const int thread = omp_get_thread_num();
        // Nothing is gained by taking a thread's only task from it.
        const int turns = tasks > omp_get_num_threads() ? count : 1;
        for (int turn = 0; turn < turns; ++turn) {
            Range& range = ranges[(thread + turn) % count];
            for (long_index_t task = range.take(); task < range.end; task = range.take())
                work(task, thread);
        }
    }
}

}  // namespace ck::cpu
