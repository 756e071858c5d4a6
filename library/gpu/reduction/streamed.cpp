// The streamed kernels. This file is compiled for the device.
#include "gpu/reduction/combine_kernel.hpp"
#include "gpu/reduction/kernels.hpp"
#include "gpu/reduction/streamed_kernel.hpp"

namespace ck::gpu {
namespace {

template <class Reducer>
void combine(const Reducer& reducer, const core::Partials<typename Reducer::State>& partials,
             const Tensors& tensors, const core::Launch& launch) {
    const Teams teams = combining_teams(partials.in_row);
    launch_kernel(CombineRows<Reducer>{reducer, teams, partials, tensors},
                  teams.blocks_for(partials.rows), launch);
}

template <class Reducer>
void launch_stages(const Reducer& reducer, const core::Reduction& problem, bool is_split,
                   const core::Launch& launch) {
    const Tensors tensors(problem, is_split, figures_of(launch.device));
    // As it was planned, which is without regard to x's alignment.
    const StreamShape shape = stream_shape(problem, core::Walk(problem, {kRunLength, is_split}),
                                           is_split, kStreamFacts<Reducer>, launch.device);
    const long_index_t blocks = shape.teams.blocks_for(tensors.walk.slots());
    StreamRows<Reducer> stream{
        .reducer = reducer,
        .stage = is_split ? core::Stage::Gather : core::Stage::Whole,
        .teams = shape.teams,
        .blocks = LongDivisor(blocks),
        .early_blocks = launch.device.compute_units * kResidentStreams<Reducer>,
        .maps_whole_runs = can_map_whole_runs(problem, tensors.walk),
        .partials = {problem, tensors.walk, shape.splits, launch.workspace},
        .tensors = tensors,
    };
    launch_kernel(stream, blocks * shape.splits, launch);
    if (!is_split) return;

    combine(reducer, stream.partials, tensors, launch);
    stream.stage = core::Stage::Map;
    if (Reducer::kMapsRows) launch_kernel(stream, blocks * shape.splits, launch);
}

class Streamed final : public core::ReductionKernel {
  public:
    explicit Streamed(bool is_split) : is_split_(is_split) {}

    std::string name() const override { return is_split_ ? "streamed_split" : "streamed"; }
    bool takes(const core::Reduction::Types& /*types*/) const override { return true; }

    Result<core::Plan> plan(const core::Reduction& problem,
                            const runtime::Device& device) const override {
        const core::Walk walk(problem, {kRunLength, is_split_});
        const auto plan_for = [&]<class Reducer>(const Reducer&) -> Result<core::Plan> {
            const StreamShape shape =
                stream_shape(problem, walk, is_split_, kStreamFacts<Reducer>, device);
            if (is_split_) {
                const core::Partials<typename Reducer::State> partials(problem, walk, shape.splits,
                                                                       nullptr);
                return core::Plan{shape.microseconds, partials.bytes()};
            }
            if (shape.steps > core::kMostStepsInLane) return core::too_long_for_one_pass(problem);
            return core::Plan{shape.microseconds};
        };
        return core::with_reducer<ReductionMath>(problem.types, problem.formula, plan_for);
    }

    void launch(const core::Reduction& problem, const core::Launch& launch) const override {
        core::with_reducer<ReductionMath>(problem.types, problem.formula, [&](const auto& reducer) {
            launch_stages(reducer, problem, is_split_, launch);
        });
    }

  private:
    bool is_split_;
};

}  // namespace

void launch_combining(const core::Reduction& problem, int parts, const core::Launch& launch) {
    const Tensors tensors(problem, false, figures_of(launch.device));
    core::with_reducer<ReductionMath>(problem.types, problem.formula, [&](const auto& reducer) {
        combine(reducer, {problem, tensors.walk, parts, launch.workspace}, tensors, launch);
    });
}

}  // namespace ck::gpu

ck::core::ReductionKernels ck::core::reduction_kernels() {
    ReductionKernels kernels{std::make_shared<gpu::Streamed>(false),
                             std::make_shared<gpu::Streamed>(true)};
    gpu::add_held_kernels(kernels);
    gpu::add_short_row_kernel(kernels);
    gpu::add_column_kernels(kernels);
    return kernels;
}
