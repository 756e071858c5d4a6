// What the matmul kernels share: a plan that cuts E into blocks, and a thread's buffers.
#pragma once

#include "core/matmul.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

inline constexpr int kCacheLineBytes = 64;

/// The stride for rows of `length`: an odd number of cache lines, so that they fall in different
/// sets of the cache.
template <class Sum>
constexpr int padded(int length) {
    constexpr int kLine = kCacheLineBytes / sizeof(Sum);
    return (ceil_div(length, kLine) | 1) * kLine;
}

/// One thread's part of the workspace.
template <class Sum>
struct Buffers {
    Lines<Sum> a;
    Lines<Sum> b;
    Lines<Sum> sums;
};

/// How one problem is run.
struct Blocking {
    struct Buffer {
        int lines;
        int stride;

        std::size_t size() const { return static_cast<std::size_t>(lines) * stride; }
    };

    double cycles;
    Schedule schedule;
    Cut depth;
    Buffer a;
    Buffer b;
    Buffer sums;

    std::size_t thread_elements() const { return a.size() + b.size() + sums.size(); }

    template <class Sum>
    core::Plan plan(const runtime::Device& device) const {
        return {.microseconds = microseconds_for(cycles, device),
                .workspace_bytes = schedule.threads() * thread_elements() * sizeof(Sum)};
    }

    /// Calls `compute(block, buffers)` for every block of E.
    template <class Sum, class Compute>
    void run(std::byte* workspace, const Compute& compute) const {
        schedule.run([&](const Block& block, int thread) {
            Sum* first = reinterpret_cast<Sum*>(workspace) + thread * thread_elements();
            compute(block, Buffers<Sum>{.a = {first, a.stride},
                                        .b = {first + a.size(), b.stride},
                                        .sums = {first + a.size() + b.size(), sums.stride}});
        });
    }
};

template <class T>
class BlockedMatmul : public core::MatmulKernel {
  public:
    explicit BlockedMatmul(const Routines<T>& routines) : routines_(routines) {}

    bool takes(const core::MatmulTypes& types) const override {
        return core::all_are(types, core::kElementType<T>);
    }

  protected:
    using Sum = SumOf<T>;

    const Routines<T>& routines() const { return routines_; }

    void widen_a(const core::Matmul& problem, const Block& block, Lines<Sum> to) const {
        routines_.widen(problem.a, block, {to.data, static_cast<int>(to.stride), 0});
    }

    /// The estimates below are for a core that starts two multiply-adds in a cycle.
    double vectors(long_index_t length) const {
        return static_cast<double>(ceil_div(length, routines_.lanes));
    }

    double widen_cycles(const core::InputMatrix& matrix, long_index_t rows,
                        long_index_t columns) const {
        if (matrix.column_stride == 1) return 3 * static_cast<double>(rows) * vectors(columns);
        if (matrix.row_stride == 1) return 5 * routines_.lanes * vectors(rows) * vectors(columns);
        return static_cast<double>(rows) * (static_cast<double>(columns) + 16 * vectors(columns));
    }

    double finish_cycles(const core::Matmul& problem) const {
        const double per_vector = problem.e.column_stride == 1 ? 3 : 2 * routines_.lanes;
        return static_cast<double>(problem.m) * (8 + per_vector * vectors(problem.n)) *
               (1 + problem.epilogue.count);
    }

  private:
    Routines<T> routines_;
};

}  // namespace ck::cpu
