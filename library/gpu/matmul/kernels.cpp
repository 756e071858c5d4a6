// The portable matmul instances, plain and grouped. Both launch the same kernels.
#include "gpu/matmul/kernels.hpp"
#include "gpu/matmul/compiled_tile.hpp"
#include "gpu/matmul/cost_model.hpp"
#include "gpu/upload.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

CompiledTiles compiled_tiles() {
    CompiledTiles tiles;
    // The build lists these functions, as DTYPES and GPU_TARGETS say.
    for (const auto add : {CK_TILE_ADDERS}) add(tiles);
    return tiles;
}

void launch_tile(const CompiledTile& compiled, const core::Matmul& problem,
                 const core::Launch& launch) {
    const int splits = launch.plan.variant;
    const MatmulArguments arguments{
        .groups = nullptr,
        .group_count = 0,
        .job = job_of(problem, compiled.tile, splits, launch.device),
        .partials = partial_sums(problem, splits > 1 ? launch.workspace : nullptr),
        .recipe = recipe_of(problem),
        .can_finish_pairs = can_finish_pairs(problem)};
    compiled.launch(arguments, arguments.job.order.blocks(), launch);
    if (splits > 1) launch_sum_of_splits(problem, arguments.partials, splits, launch);
}

void launch_tile(const CompiledTile& compiled, const core::GroupedMatmul& problem,
                 const core::Launch& launch) {
    std::vector<Job> jobs;
    jobs.reserve(problem.groups.size());
    long_index_t blocks = 0;
    for (const core::Matmul& group : problem.groups) {
        Job& job = jobs.emplace_back(job_of(group, compiled.tile, 1, launch.device));
        job.first_block = blocks;
        blocks += job.order.blocks();
    }
    upload(std::as_bytes(std::span(jobs)), launch.workspace, launch);
    compiled.launch({.groups = reinterpret_cast<const Job*>(launch.workspace),
                     .group_count = static_cast<int>(jobs.size()),
                     .job = {},
                     .partials = {},
                     .recipe = recipe_of(problem.groups.front()),
                     .can_finish_pairs = can_finish_pairs(problem.groups.front())},
                    blocks, launch);
}

template <class Problem>
class PortableMatmul final : public core::Kernel<Problem> {
  public:
    explicit PortableMatmul(const CompiledTile& compiled) : compiled_(compiled) {}

    std::string name() const override {
        const Tile& tile = compiled_.tile;
        return concat("portable_", is_same_v<Problem, core::GroupedMatmul> ? "grouped_" : "",
                      tile.m, "x", tile.n, "x", tile.k,
                      tile.stages > 2 ? concat("x", tile.stages) : "", "_",
                      core::facts_of(compiled_.factor).name);
    }

    bool takes(const core::MatmulTypes& types) const override {
        return core::has_factors(types, compiled_.factor);
    }

    Result<core::Plan> plan(const Problem& problem, const runtime::Device& device) const override {
        return plan_matmul(problem, compiled_.tile, device);
    }

    void launch(const Problem& problem, const core::Launch& launch) const override {
        launch_tile(compiled_, problem, launch);
    }

  private:
    CompiledTile compiled_;
};

}  // namespace

void add_matmul_kernels(core::MatmulKernels& kernels) {
    for (const CompiledTile& compiled : compiled_tiles()) {
        kernels.push_back(std::make_unique<PortableMatmul<core::Matmul>>(compiled));
    }
}

void add_grouped_kernels(core::GroupedKernels& kernels) {
    for (const CompiledTile& compiled : compiled_tiles()) {
        if (compiled.tile.is_tiny()) continue;
        kernels.push_back(std::make_unique<PortableMatmul<core::GroupedMatmul>>(compiled));
    }
}

}  // namespace ck::gpu
