// A matmul by one method. Threads share out the blocks of all its matrices.
#pragma once

#include "cpu/job.hpp"
#include "cpu/types.hpp"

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
        const Run run(*method_, problem, device);
        return core::Plan{.microseconds = microseconds_for(run.cycles, device),
                          .workspace_bytes = run.threads() * run.job.buffer_bytes()};
    }

    void launch(const core::Matmul& problem, const core::Launch& launch) const override {
        const Run run(*method_, problem, launch.device);
        const Cut tasks(run.job.blocks(), 1, tasks_for(run.threads()));
        run_tasks(tasks.parts(), run.threads(), [&](long_index_t task, int thread) {
            run.job.run(tasks.start(task), tasks.start(task + 1),
                        launch.workspace + thread * run.job.buffer_bytes());
        });
    }

  private:
    struct Run {
        Run(const Method<Sum>& method, const core::Matmul& problem, const runtime::Device& device)
            : estimate(method.estimate(problem)),
              cycles(estimate.cycles * real(count_of(problem.batch))),
              most_threads(threads_for(cycles, device)),
              job(method, problem, estimate, most_threads) {}

        int threads() const {
            return static_cast<int>(std::min<long_index_t>(most_threads, job.blocks()));
        }

        Estimate estimate;
        double cycles;
        int most_threads;
        Job<Sum> job;
    };

    std::shared_ptr<const Method<Sum>> method_;
};

}  // namespace ck::cpu
