// Sharing the blocks of an output between threads. A thread computes a whole block in its own part
// of the workspace, so none waits for another, and any number of them gives the same bits.
#pragma once

#include <omp.h>

#include "core/arithmetic.hpp"
#include "core/kernel.hpp"
#include "cpu/routines.hpp"

namespace ck::cpu {

/// The cost models count the cycles of one core.
inline constexpr double kCyclesPerMicrosecond = 3500;
/// The least work for which it pays to wake a thread.
inline constexpr double kCyclesPerThread = 20000;

inline int threads_for(double cycles, const runtime::Device& device) {
    return static_cast<int>(std::clamp<double>(cycles / kCyclesPerThread, 1, device.compute_units));
}

/// Grows with `cycles` on any device, so the number of threads never decides which kernel runs.
inline double microseconds_for(double cycles, const runtime::Device& device) {
    const double alone = std::min(cycles, kCyclesPerThread);
    return (alone + (cycles - alone) / device.compute_units) / kCyclesPerMicrosecond;
}

/// A length cut into nearly equal parts, each a multiple of `unit` but for the last.
class Cut {
  public:
    /// No part is longer than `most`, which is a multiple of `unit`.
    Cut(long_index_t length, int unit, int most)
        : length_(length),
          unit_(unit),
          units_(ceil_div(length, unit)),
          parts_(std::max<long_index_t>(ceil_div(length, most), 1)) {}

    long_index_t parts() const { return parts_; }
    long_index_t start(long_index_t part) const {
        return std::min((part * (units_ / parts_) + std::min(part, units_ % parts_)) * unit_,
                        length_);
    }
    int size(long_index_t part) const { return static_cast<int>(start(part + 1) - start(part)); }
    /// Room for any part, in whole units.
    int capacity() const { return static_cast<int>(ceil_div(units_, parts_)) * unit_; }

    bool can_refine() const { return parts_ < units_; }
    void refine() { ++parts_; }

  private:
    long_index_t length_;
    int unit_;
    long_index_t units_;
    long_index_t parts_;
};

class Schedule {
  public:
    /// Cuts finer, keeping the blocks near to square, until the threads get even shares.
    Schedule(Cut rows, Cut columns, int threads) : rows_(rows), columns_(columns) {
        while (!shares_evenly(threads) && (rows_.can_refine() || columns_.can_refine())) {
            const bool tall = rows_.capacity() > columns_.capacity();
            (rows_.can_refine() && (tall || !columns_.can_refine()) ? rows_ : columns_).refine();
        }
        threads_ = static_cast<int>(std::min<long_index_t>(threads, blocks()));
    }

    int block_rows() const { return rows_.capacity(); }
    int block_columns() const { return columns_.capacity(); }
    int threads() const { return threads_; }

    /// Calls `compute(block, thread)` for every block. There may be fewer threads than planned.
    template <class Compute>
    void run(const Compute& compute) const {
        const int threads = std::min(threads_, omp_get_max_threads());
        if (threads == 1) {
            for (long_index_t index = 0; index < blocks(); ++index) compute(block(index), 0);
            return;
        }
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (long_index_t index = 0; index < blocks(); ++index) {
            compute(block(index), omp_get_thread_num());
        }
    }

  private:
    long_index_t blocks() const { return rows_.parts() * columns_.parts(); }

    /// Whether the last round of blocks wastes at most a sixteenth of the threads' time.
    bool shares_evenly(int threads) const {
        return round_up(blocks(), threads) - blocks() <= blocks() / 16;
    }

    Block block(long_index_t index) const {
        const long_index_t row = index / columns_.parts();
        const long_index_t column = index % columns_.parts();
        return {rows_.start(row), columns_.start(column), rows_.size(row), columns_.size(column)};
    }

    Cut rows_;
    Cut columns_;
    int threads_;
};

}  // namespace ck::cpu
