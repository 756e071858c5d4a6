#include "gpu/convolution/cost_model.hpp"

#include "gpu/convolution/job.hpp"
#include "gpu/product/work.hpp"

namespace ck::gpu {
namespace {

/// How long a chunk takes to reach LDS, against a whole one of the matmul's. The figures for direct
/// copies and for single elements are fitted to an H100.
double chunk_cost(const Factors& factors, bool copies, int element_bytes, const Figures& chip) {
    const double by_elements = 0.4 * cost_of(Access::Elements, element_bytes);
    if (!factors.are_wide) return by_elements;
    if (factors.have_whole_chunks) return copies && element_bytes <= 2 ? 0.65 : 1;
    if (copies) return 1;
    // On AMD, only each tap's last chunk goes by elements.
    return chip.wide_alignment == 1 ? std::min(by_elements, 2.0) : by_elements;
}

Cost step_of(const core::ImplicitMatmul& problem, const Tile& tile, const Figures& chip) {
    using enum core::Convolution::Direction;
    const int bytes = tile.element_bytes;
    const bool copies = tile.stages > 2 && (bytes > 1 || problem.direction == Forward);
    // Each chunk of a weight gradient's x needs its own divisions.
    const double cost = chunk_cost(factors_of(problem, chip), copies, bytes, chip) *
                        (problem.direction == BackwardWeight ? 1.15 : 1);
    const Cost step = step_cost(tile, cost, cost, chip);
    if (!copies) return step;
    // Copies are seldom late, and f32's products stay a tenth below the matmul's.
    return {.waiting_us = chip.step_us / 5, .working_us = step.working_us * (bytes > 2 ? 1.1 : 1)};
}

Demand demand_of(const core::ImplicitMatmul& problem, const Tiling& tiling, const Tile& tile,
                 const Figures& chip) {
    const core::Geometry& geometry = problem.geometry;
    const double elements = static_cast<double>(geometry.x_pixels()) * geometry.c +
                            static_cast<double>(geometry.y_pixels()) * geometry.k +
                            static_cast<double>(geometry.taps()) * geometry.c * geometry.k -
                            static_cast<double>(problem.matmul.m * problem.matmul.n);
    return {.tiles = static_cast<double>(tiling.tiles_m * tiling.tiles_n) * geometry.groups,
            .steps = tiling.steps,
            .step = step_of(problem, tile, chip) *
                    (tiling.mean_steps / static_cast<double>(tiling.steps)),
            .factor_bytes = elements * geometry.groups * tile.element_bytes};
}

}  // namespace

Result<core::Plan> plan_convolution(const core::ImplicitMatmul& problem, const Tile& tile,
                                    const runtime::Device& device) {
    const Tiling tiling = tiling_of(problem, tile);
    const Demand demand = demand_of(problem, tiling, tile, figures_of(device));
    if (std::string why = obstacle(problem.matmul.types.a, demand.tiles, device); !why.empty()) {
        return Refusal{why};
    }
    const Work work(tiling.result, demand, tile, device);
    core::Plan best = work.plan(1);
    // No split is left without steps.
    const auto consider = [&](long_index_t splits) {
        if (splits < 2) return;
        work.consider(static_cast<int>(ceil_div(demand.steps, ceil_div(demand.steps, splits))),
                      best);
    };
    for (int splits = 2; work.may_split(splits); splits += ceil_div(splits, 2)) consider(splits);
    // A deep k is best split so that each compute unit gets the same number of blocks.
    for (int blocks = 1; blocks <= 2 * resident_blocks(tile, device); ++blocks) {
        consider(long_index_t{blocks} * device.compute_units /
                 static_cast<long_index_t>(demand.tiles));
    }
    return best;
}

}  // namespace ck::gpu
