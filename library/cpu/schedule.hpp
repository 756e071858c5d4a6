// Cutting an output into blocks, and sharing them between threads.
#pragma once

#include <omp.h>

#include "core/arithmetic.hpp"
#include "cpu/routines.hpp"

namespace ck::cpu {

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

    /// The same length in `parts` parts, or as near to that as its units allow.
    Cut into(long_index_t parts) const {
        Cut finer = *this;
        finer.parts_ = std::max(parts_, std::min(parts, units_));
        return finer;
    }

  private:
    long_index_t length_;
    int unit_;
    long_index_t units_;
    long_index_t parts_;
};

class Schedule {
  public:
    /// Cuts finer where that lets `threads` threads finish sooner.
    Schedule(const Cut& rows, const Cut& columns, int threads) : rows_(rows), columns_(columns) {
        if (threads == 1) return;
        double best = duration(rows, columns, threads);
        for (int extra = 0; extra < threads; extra += 1 + extra / 8) {
            const Cut down = rows.into(rows.parts() + extra);
            const Cut across =
                columns.into(round_up(down.parts() * columns.parts(), threads) / down.parts());
            if (const double time = duration(down, across, threads); time < best) {
                best = time;
                rows_ = down;
                columns_ = across;
            }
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

    /// In multiply-adds for each step along K. Packing an element costs about eight.
    static double duration(const Cut& rows, const Cut& columns, int threads) {
        const auto rounds = static_cast<double>(ceil_div(rows.parts() * columns.parts(), threads));
        return rounds *
               (rows.capacity() * columns.capacity() + 8 * (rows.capacity() + columns.capacity()));
    }

    Block block(long_index_t index) const {
        const long_index_t row = index / columns_.parts();
        const long_index_t column = index % columns_.parts();
        return {rows_.start(row), columns_.start(column), rows_.size(row), columns_.size(column)};
    }

    Cut rows_;
    Cut columns_;
    int threads_ = 1;
};

}  // namespace ck::cpu
