// What every convolution kernel does around its job: choosing threads, laying out the workspace
// and sharing out the tasks.
#pragma once

#include "core/convolution/implicit_matmul.hpp"
#include "cpu/convolution/routines.hpp"
#include "cpu/matmul/costs.hpp"
#include "cpu/matmul/types.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

/// What it costs to begin a block.
inline constexpr double kBlockCycles = 500;

/// A `Job<Sum>` is a problem as one kernel runs it. It has:
///  - `kName`, and `kIsForWeights`, which says if it is for backward weight or for the others;
///  - `cycles(routines, problem)`, which may refuse;
///  - `workspace_bytes()` and `run(workspace)`, once it is made for a number of threads.
template <template <class> class Job, class Sum>
class JobKernel final : public core::ConvolutionKernel {
  public:
    explicit JobKernel(const ConvolutionRoutines<Sum>& routines) : routines_(routines) {}

    std::string name() const override { return Job<Sum>::kName; }

    bool takes(const core::ImplicitMatmul::Types& types) const override {
        const core::ElementType factor = types.elements.a;
        return (types.direction == core::Direction::BackwardWeight) == Job<Sum>::kIsForWeights &&
               sums_serve<Sum>(types.elements) && types.elements.b == factor &&
               routines_.direct_for(factor).widen != nullptr;
    }

    Result<core::Plan> plan(const core::ImplicitMatmul& problem,
                            const runtime::Device& device) const override {
        const Result<double> cycles = Job<Sum>::cycles(routines_, problem);
        if (!cycles) return cycles.refusal();
        // Threads that sum weights must meet twice, which a small layer's memory does not repay.
        const int threads =
            threads_for(*cycles, Job<Sum>::kIsForWeights ? 0 : traffic_bytes(problem), device);
        return core::Plan{
            .microseconds = microseconds_for(*cycles, device),
            .workspace_bytes = Job<Sum>(routines_, problem, threads).workspace_bytes(),
            .variant = threads};
    }

    void launch(const core::ImplicitMatmul& problem, const core::Launch& launch) const override {
        Job<Sum>(routines_, problem, launch.plan.variant).run(launch.workspace);
    }

  private:
    ConvolutionRoutines<Sum> routines_;
};

/// `weights` is tap 0 of one group's w.
inline core::InputMatrix at_tap(const core::ImplicitMatmul& problem, core::InputMatrix weights,
                                int tap) {
    weights.data = static_cast<const std::byte*>(weights.data) +
                   tap * problem.tap_stride * core::facts_of(problem.matmul.types.b).bytes;
    return weights;
}

/// For a job that waits on memory. With one task each, threads always meet the memory that their
/// caches hold from last time. On Zen 5, a small depthwise layer is then 1.5 times faster.
inline int streaming_tasks(double bytes, int threads) {
    constexpr double kCachedBytes = 8 << 20;
    return bytes < threads * kCachedBytes ? threads : tasks_for(threads);
}

/// Calls `work(index, buffers)` for `count` indices, in up to `most_tasks` ranges. Each thread has
/// its own copy of `work`, and its own `bytes` of the workspace.
template <class Work>
void share_blocks(long_index_t count, int most_tasks, int threads, std::byte* workspace,
                  std::size_t bytes, Work work) {
    const Cut tasks(count, 1, most_tasks);
    run_tasks(tasks.parts(), threads, [=](long_index_t task, int thread) mutable {
        for (long_index_t index = tasks.start(task); index < tasks.start(task + 1); ++index) {
            work(index, workspace + thread * bytes);
        }
    });
}

}  // namespace ck::cpu
