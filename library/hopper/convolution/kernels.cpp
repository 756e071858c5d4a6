// The Hopper convolution kernels as the core sees them: one for each row of the tile table.
#include "hopper/kernels.hpp"

#include "core/selection/roster.hpp"
#include "hopper/convolution/channel_steps.hpp"
#include "hopper/convolution/unfolding.hpp"
#include "hopper/plan/tile_kernels.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

using core::Direction;
using core::ImplicitMatmul;

/// One way to run a convolution on a tile.
struct Variant {
    int cluster = 0;
    bool shares_taps = false;
    /// Of a weight gradient's walk, each for one block.
    int parts = 1;

    static constexpr int kClusters = hopper::kClusters.size();

    int number() const { return cluster + kClusters * (2 * parts + (shares_taps ? 1 : 0)); }
    static Variant from(int number) {
        return {number % kClusters, number / kClusters % 2 == 1, number / kClusters / 2};
    }
};

Task task_of(const Unfolding& unfolding, const core::Matmul& matmul, Size size) {
    const ImplicitMatmul& problem = unfolding.problem();
    const core::Geometry& geometry = problem.geometry;
    const double group_bytes =
        static_cast<double>(geometry.groups) * facts_of(matmul.types.a).bytes;
    double x = group_bytes * geometry.x_pixels() * geometry.c;
    for (const core::WindowAxis& axis : geometry.axes) {  // A stride may pass over some pixels.
        x *= std::min(static_cast<double>(axis.taps) / axis.step, 1.0);
    }
    const double y = group_bytes * geometry.y_pixels() * geometry.k;
    const double w = group_bytes * geometry.taps() * geometry.c * geometry.k;
    const bool is_forward = problem.direction == Direction::Forward;
    const bool correlates = problem.direction == Direction::BackwardWeight;
    return {.matmuls = {&matmul, 1},
            .implicit = Implicit{.size = size,
                                 .k_major = {!correlates, is_forward},
                                 .factor_bytes = {is_forward ? x : y, correlates ? x : w},
                                 .shared_taps = unfolding.shared_taps(),
                                 .halo = unfolding.halo(),
                                 .takes_clusters = !correlates && unfolding.phases() == 1,
                                 .depth_bytes = unfolding.depth_bytes()}};
}

template <class Derived>
Derived params_of(const Layout& layout, const Unfolding& unfolding, const runtime::Device& device) {
    Derived params{};
    static_cast<Params&>(params) = layout.make_params();
    params.walk = unfolding.walk();
    const core::Matmul& matmul = layout.job.task.matmuls.front();
    params.product = layout.make_product(
        matmul,
        {unfolding.make_map(0, params.factors[0]), unfolding.make_map(1, params.factors[1])},
        device);
    params.units =
        static_cast<int>(layout.job.task.implicit->size.count) * params.product.grid.units.value();
    return params;
}

/// Forward and backward data.
class SlidingKernel final : public core::ConvolutionKernel {
  public:
    SlidingKernel(core::ElementType type, const Tile& tile, const void* entry_point)
        : kernel_(type, tile, entry_point) {}

    std::string name() const override { return kernel_.name(); }

    /// wgmma reads bytes only along K, and the weights lie along C.
    bool takes(const core::Convolution::Types& types) const override {
        return kernel_.takes(types.elements) &&
               (types.direction == Direction::Forward ||
                (types.direction == Direction::BackwardData && !kernel_.tile().has_bytes()));
    }

    Result<core::Plan> plan(const ImplicitMatmul& problem,
                            const runtime::Device& device) const override {
        const std::optional<ChannelSteps> steps = ChannelSteps::of(problem.matmul);
        if (!steps) return plan_rest(problem, device);
        Result<core::Plan> rest = plan_rest(with(steps->rest(), problem), device);
        if (!rest) return rest;
        return core::Plan{.microseconds = rest->microseconds + kTableMicroseconds,
                          .workspace_bytes = steps->workspace_bytes(),
                          .variant = rest->variant};
    }

    void launch(const ImplicitMatmul& problem, const core::Launch& launch) const override {
        const std::optional<ChannelSteps> steps = ChannelSteps::of(problem.matmul);
        if (!steps) return launch_rest(problem, {}, launch);
        launch_rest(with(steps->rest(), problem), steps->launch(launch), launch);
    }

  private:
    static constexpr double kTableMicroseconds = 2;

    static ImplicitMatmul with(const core::Matmul& matmul, ImplicitMatmul problem) {
        problem.matmul = matmul;
        return problem;
    }

    Result<core::Plan> plan_rest(const ImplicitMatmul& problem,
                                 const runtime::Device& device) const {
        const Result<Unfolding> apart = Unfolding::of(problem);
        if (!apart) return apart.refusal();
        core::Fastest fastest;
        fastest.consider(plan(*apart, device));
        if (const std::optional<Unfolding> shared = apart->with_shared_taps(apart->line_taps())) {
            fastest.consider(plan(*shared, device));
        }
        return fastest.plan();
    }

    void launch_rest(const ImplicitMatmul& problem, ChannelTable table,
                     const core::Launch& launch) const {
        const Variant variant = Variant::from(launch.plan.variant);
        const Unfolding apart = *Unfolding::of(problem);
        const Unfolding unfolding =
            variant.shares_taps ? *apart.with_shared_taps(apart.line_taps()) : apart;
        const Task task = sliding_task(unfolding);
        const Job job(task, kernel_.tile());
        const Layout layout = kernel_.layout(job, variant.cluster);
        auto params = params_of<SlidingParams>(layout, unfolding, launch.device);
        unfolding.describe_phases(params);
        params.channel_table = table;
        part_ring(params);
        params.wave = Divisor(kernel_.clusters_for(params, launch.device));
        kernel_.enqueue(params, launch);
    }

    static Task sliding_task(const Unfolding& unfolding) {
        const core::Matmul& matmul = unfolding.problem().matmul;
        const int phases = unfolding.phases();
        return task_of(unfolding, matmul,
                       {.m = unfolding.rows(),
                        .n = matmul.n,
                        .k_steps = ceil_div(unfolding.sliding_steps(), phases),
                        .count = matmul.batch.inner * phases});
    }

    Result<core::Plan> plan(const Unfolding& unfolding, const runtime::Device& device) const {
        Result<core::Plan> plan = kernel_.plan(sliding_task(unfolding), device);
        if (!plan) return plan;
        const Variant variant{.cluster = plan->variant, .shares_taps = unfolding.shared_taps() > 1};
        return core::Plan{.microseconds = plan->microseconds, .variant = variant.number()};
    }

    /// When a stage is free, so are all before it. A slot of A is then free too if the other slots
    /// serve as many steps as there are other stages.
    void part_ring(SlidingParams& params) const {
        Factor& b = params.factors[1];
        const auto slots_for = [&](int stages) {
            return ceil_div(stages - 1, params.walk.shared_taps) + 1;
        };
        const auto a_bytes = [&](int stages) {
            return round_up(slots_for(stages) * params.factors[0].step_bytes, kSwizzleBytes);
        };
        int stages = kMaxStages;
        while (a_bytes(stages) + stages * b.step_bytes > kSharedBytes - params.ring_offset)
            --stages;
        params.stages = stages;
        params.a_slots = slots_for(stages);
        params.stage_bytes = b.step_bytes;
        b.stage_offset = a_bytes(stages);
    }

    TileKernel kernel_;
};

/// Backward weight. Its sums are deep and few, so they usually go through the workspace in parts.
class CorrelatingKernel final : public core::ConvolutionKernel {
  public:
    CorrelatingKernel(core::ElementType type, const Tile& tile, const void* entry_point)
        : kernel_(type, tile, entry_point) {}

    std::string name() const override { return kernel_.name(); }

    bool takes(const core::Convolution::Types& types) const override {
        return types.direction == Direction::BackwardWeight && kernel_.takes(types.elements);
    }

    Result<core::Plan> plan(const ImplicitMatmul& problem,
                            const runtime::Device& device) const override {
        const core::Matmul& matmul = problem.matmul;
        if (core::Fault fault =
                core::bad_size("the count of weights", matmul.m * matmul.n * matmul.batch.inner)) {
            return *std::move(fault);
        }
        const Result<Unfolding> apart = Unfolding::of(problem);
        if (!apart) return apart.refusal();
        core::Fastest fastest;
        try_parts(*apart, device, fastest);
        if (const std::optional<Unfolding> shared = apart->with_shared_taps(tile_boxes())) {
            try_parts(*shared, device, fastest);
        }
        return fastest.plan();
    }

    void launch(const ImplicitMatmul& problem, const core::Launch& launch) const override {
        const Variant variant = Variant::from(launch.plan.variant);
        const Unfolding apart = *Unfolding::of(problem);
        const Unfolding walked =
            variant.shares_taps ? *apart.with_shared_taps(tile_boxes()) : apart;
        const core::Matmul results = results_of(problem, variant.parts);
        const Task task = correlating_task(walked, results, variant.parts);
        const Job job(task, kernel_.tile());
        const Layout layout = kernel_.layout(job, variant.cluster);
        const Unfolding padded = *walked.padded_to(rows_read(walked, *task.implicit));
        auto params = params_of<CorrelatingParams>(layout, padded, launch.device);
        params.boxes = {.in_line = Divisor(line_boxes(walked)),
                        .channel_steps = Divisor(walked.channel_steps()),
                        .middle_taps = Divisor(walked.middle_taps()),
                        .line_taps = walked.line_taps(),
                        .count = static_cast<int>(task.implicit->size.n / kStepElements)};
        params.parts = variant.parts;
        params.partials = gpu::partial_sums(problem.matmul, launch.workspace);
        kernel_.enqueue(params, launch);
        if (variant.parts == 1) return;
        gpu::launch_sum_of_splits(problem.matmul, params.partials, variant.parts, launch);
    }

  private:
    int tile_boxes() const { return kernel_.tile().n / kStepElements; }

    int line_boxes(const Unfolding& unfolding) const {
        return round_up(unfolding.line_taps(), unfolding.shared_taps() > 1 ? tile_boxes() : 1);
    }

    /// What this kernel writes: E as a matrix for each tap, or else its sums.
    static core::Matmul results_of(const ImplicitMatmul& problem, int parts) {
        core::Matmul matmul = problem.matmul;
        matmul.n = problem.geometry.c;
        matmul.batch.outer = problem.geometry.taps();
        matmul.e.batch_stride.outer = matmul.n;
        for (core::InputMatrix& d : matmul.ds) d.batch_stride.outer = matmul.n * d.column_stride;
        if (parts == 1) return matmul;
        matmul.types.e = core::ElementType::F32;
        matmul.types.d_count = 0;
        matmul.epilogue.count = 0;
        return matmul;
    }

    Task correlating_task(const Unfolding& unfolding, const core::Matmul& results,
                          int parts) const {
        const long_index_t lines = unfolding.problem().geometry.taps() / unfolding.line_taps();
        const long_index_t boxes = lines * unfolding.channel_steps() * line_boxes(unfolding);
        Task task = task_of(unfolding, results,
                            {.m = results.m,
                             .n = boxes * kStepElements,
                             .k_steps = ceil_div(unfolding.rows(), parts * kStepElements),
                             .count = results.batch.inner * parts});
        task.implicit->parts = parts;
        return task;
    }

    /// Every block takes as many steps, so the last ones go beyond the walk's end.
    static long_index_t rows_read(const Unfolding& unfolding, const Implicit& task) {
        return task.parts * task.size.k_steps * kStepElements + unfolding.halo();
    }

    /// Tries the counts of parts that fill some of the device, all of it, or all of it twice.
    void try_parts(const Unfolding& unfolding, const runtime::Device& device,
                   core::Fastest& fastest) const {
        const Tile& tile = kernel_.tile();
        const Size whole =
            correlating_task(unfolding, unfolding.problem().matmul, 1).implicit->size;
        const long_index_t tiles =
            ceil_div(whole.m, tile.m) * ceil_div(whole.n, tile.n) * whole.count;
        const int blocks = device.compute_units;
        int tried = 0;
        for (const int units : {0, blocks * 2 / 9, blocks / 2, blocks, 2 * blocks}) {
            const auto parts =
                static_cast<int>(std::clamp<long_index_t>(units / tiles, 1, whole.k_steps));
            if (std::exchange(tried, parts) != parts) {
                fastest.consider(plan(unfolding, parts, device));
            }
        }
    }

    Result<core::Plan> plan(const Unfolding& unfolding, int parts,
                            const runtime::Device& device) const {
        const core::Matmul& matmul = unfolding.problem().matmul;
        const core::Matmul results = results_of(unfolding.problem(), parts);
        const Task task = correlating_task(unfolding, results, parts);
        Result<core::Plan> plan = kernel_.plan(task, device);
        if (!plan) return plan;
        const long_index_t rows = rows_read(unfolding, *task.implicit);
        if (rows > Job::kMaxSize || !unfolding.padded_to(rows)) {
            return Refusal{concat("TMA cannot walk ", rows, " positions over images that have ",
                                  unfolding.rows())};
        }
        const Variant variant{plan->variant, unfolding.shared_taps() > 1, parts};
        return core::Plan{.microseconds = plan->microseconds,
                          .workspace_bytes = parts > 1 ? gpu::partial_sums_bytes(matmul, parts) : 0,
                          .variant = variant.number()};
    }

    TileKernel kernel_;
};

}  // namespace

void add_convolution_kernels([[maybe_unused]] core::ConvolutionKernels& kernels) {
    add_16_bit_tiles<SlidingKernel, Duty::Sliding>(kernels);
    add_16_bit_tiles<CorrelatingKernel, Duty::Correlating>(kernels);
#ifdef CK_ENABLE_INT8
    add_tiles<SlidingKernel, core::ElementType::I8, Duty::Sliding>(kernels);
#endif
}

}  // namespace ck::hopper
