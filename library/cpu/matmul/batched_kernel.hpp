// A matmul by one method. Threads share out the blocks of all its matrices.
#pragma once

#include "cpu/matmul/job.hpp"
#include "cpu/matmul/types.hpp"

namespace ck::cpu {

template <class Sum>
class BatchedKernel final : public core::MatmulKernel {
  public:
    explicit BatchedKernel(std::shared_ptr<const Method<Sum>> method)
        : method_(std::move(method)) {}

    std::string name() const override { return "cpu_" + method_->name(); }
    bool takes(const core::MatmulTypes& types) const override { return sums_serve<Sum>(types); }

    Result<core::Plan> plan(const core::Matmul& problem,
                            const runtime::Device& device) const override {
        const Estimate estimate = method_->estimate(problem);
        const double cycles = estimate.cycles * real(count_of(problem.batch));
        const int most_threads = threads_for(cycles, Costs::awaited_bytes(problem), device);
        const Job<Sum> job(*method_, problem, estimate.transposes, most_threads);
        return core::Plan{
            .microseconds = microseconds_for(cycles * Costs::crowding(problem), device),
            .workspace_bytes = threads_of(job, most_threads) * job.buffer_bytes(),
            .variant = estimate.transposes ? -most_threads : most_threads};
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const int most_threads = std::abs(launch.plan.variant);
        const Job<Sum> job(*method_, problem, launch.plan.variant < 0, most_threads);
        const int threads = threads_of(job, most_threads);
        if (threads == 1) return job.run(0, job.blocks(), launch.workspace);
        const Cut tasks(job.blocks(), 1, tasks_for(threads));
        run_tasks(tasks.parts(), threads, [&](long_index_t task, int thread) {
            job.run(tasks.start(task), tasks.start(task + 1),
                    launch.workspace + thread * job.buffer_bytes());
        });
    }

  private:
    static int threads_of(const Job<Sum>& job, int most_threads) {
        return static_cast<int>(std::min<long_index_t>(most_threads, job.blocks()));
    }

    std::shared_ptr<const Method<Sum>> method_;
};

}  // namespace ck::cpu
