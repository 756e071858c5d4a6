// Groups in one parallel region. They are laid end to end, each as long as a rough count of its
// cycles, and that line is cut into equal tasks. A task computes the blocks that begin inside it:
// many tiny groups, or a part of a large one. Only the threads that meet a group plan it.
#pragma once

#include "cpu/matmul/job.hpp"
#include "cpu/matmul/types.hpp"

namespace ck::cpu {

template <class Sum>
class GroupedKernel final : public core::GroupedKernel {
  public:
    /// Each group takes whichever of `methods` expects to be fastest.
    GroupedKernel(std::string name, Methods<Sum> methods)
        : name_(std::move(name)), methods_(std::move(methods)) {}

    std::string name() const override { return name_; }
    bool takes(const core::MatmulTypes& types) const override { return sums_serve<Sum>(types); }

    Result<core::Plan> plan(const core::GroupedMatmul& problem,
                            const runtime::Device& device) const override {
        const Survey all = survey(problem);
        return core::Plan{.microseconds = microseconds_for(all.cycles, device),
                          .workspace_bytes = threads_for(all.cycles, device) * all.buffer_bytes};
    }

    void launch(const core::GroupedMatmul& problem, const core::Launch& launch) const override {
        const Survey all = survey(problem);
        const int threads = threads_for(all.cycles, launch.device);
        const int tasks = tasks_for(threads);
        const auto start_of = [&](long_index_t task) {
            return task < tasks ? all.cycles * real(task) / tasks : INFINITY;
        };
        // A thread's `group`, which begins at `start`, stays where its last task ended,
        // unless the next lies before that.
        auto work = [&, group = problem.groups.begin(), start = 0.0](long_index_t task,
                                                                     int thread) mutable {
            if (start > start_of(task))
                std::tie(group, start) = std::pair(problem.groups.begin(), 0.0);
            for (; group != problem.groups.end(); ++group) {
                const double cycles = rough_cycles(*group);
                const double from = std::clamp((start_of(task) - start) / cycles, 0.0, 1.0);
                const double to = std::clamp((start_of(task + 1) - start) / cycles, 0.0, 1.0);
                const double crew = std::min(kCutsPerThread * cycles / all.cycles, 1.0) * threads;
                std::byte* buffers = launch.workspace + thread * all.buffer_bytes;
                if (from < to) run(*group, static_cast<int>(std::ceil(crew)), from, to, buffers);
                if (to < 1) break;
                start += cycles;
            }
        };
        run_tasks(tasks, threads, work);
    }

  private:
    /// A group that is more than one such cut of a thread's work is cut for several threads.
    static constexpr int kCutsPerThread = 8;

    struct Survey {
        double cycles;
        /// Enough for any group.
        std::size_t buffer_bytes;
    };

    double rough_cycles(const core::Matmul& group) const {
        return methods_.front()->costs().rough(group);
    }

    Survey survey(const core::GroupedMatmul& problem) const {
        Survey all{};
        long_index_t side = 0;
        long_index_t k = 0;
        for (const core::Matmul& group : problem.groups) {
            all.cycles += rough_cycles(group);
            side = std::max({side, group.m, group.n});  // A method may transpose.
            k = std::max(k, group.k);
        }
        const auto fit = [](long_index_t length, int unit, int most) {
            return static_cast<int>(std::min<long_index_t>(round_up(length, unit), most));
        };
        for (const auto& method : methods_) {
            const Extent unit = method->unit();
            const Extent most = method->largest();
            const Extent slice{fit(side, unit.rows, most.rows),
                               fit(side, unit.columns, most.columns),
                               fit(k, unit.depth, most.depth)};
            all.buffer_bytes =
                std::max(all.buffer_bytes, method->buffers_for(slice, k <= most.depth).bytes());
        }
        return all;
    }

    /// Computes the blocks that begin between two fractions of the way through `group`.
    void run(const core::Matmul& group, int threads, double from, double to,
             std::byte* buffers) const {
        const Method<Sum>* fastest = nullptr;
        Estimate least{.cycles = INFINITY};
        for (const auto& method : methods_) {
            if (const Estimate estimate = method->estimate(group); estimate.cycles < least.cycles) {
                fastest = method.get();
                least = estimate;
            }
        }
        const Job<Sum> job(*fastest, group, least.transposes, threads);
        const auto block_at = [&](double fraction) {
            return static_cast<long_index_t>(std::ceil(fraction * real(job.blocks())));
        };
        job.run(block_at(from), block_at(to), buffers);
    }

    std::string name_;
    Methods<Sum> methods_;
};

}  // namespace ck::cpu
