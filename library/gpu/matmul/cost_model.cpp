#include "gpu/matmul/cost_model.hpp"

#include "gpu/matmul/job.hpp"
#include "gpu/overlap.hpp"
#include "gpu/product/work.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {
namespace {

constexpr int kMaxSplits = 64;

Work work_of(const core::Matmul& problem, const Tile& tile, const runtime::Device& device) {
    const Figures& chip = figures_of(device);
    const int bytes = tile.element_bytes;
    const auto count = static_cast<double>(core::count_of(problem.batch));
    const Demand demand{
        .tiles =
            static_cast<double>(ceil_div(problem.m, tile.m) * ceil_div(problem.n, tile.n)) * count,
        .steps = ceil_div(problem.k, tile.k),
        .step = step_cost(tile, cost_of(a_operand(problem, chip).access, bytes),
                          cost_of(b_operand(problem, chip).access, bytes), chip),
        .factor_bytes = static_cast<double>((problem.m + problem.n) * problem.k) * bytes * count};
    return {problem, demand, tile, device};
}

/// The time of f32's and f64's tiles whose operands are copied straight to LDS. The constants are
/// fitted to an H100, where the choice that they make is 2% slower than the best on average.
class CopyingModel {
  public:
    static bool serves(const Tile& tile) { return tile.element_bytes >= 4 && tile.stages > 2; }

    CopyingModel(const core::Matmul& problem, const Tile& tile, const runtime::Device& device)
        : chip_(figures_of(device)),
          units_(device.compute_units),
          resident_(resident_blocks(tile, device)) {
        const int bytes = tile.element_bytes;
        const Operand a = a_operand(problem, chip_);
        const Operand b = b_operand(problem, chip_);
        const auto has_chunks = [&](const Operand& operand, int tile_rows) {
            const bool is_whole =
                tile.checks_chunks()
                    ? (operand.transposed ? operand.rows : operand.k) % (kChunkBytes / bytes) == 0
                    : operand.rows % tile_rows == 0;
            return operand.access == Access::Wide && is_whole;
        };
        const bool by_elements = !has_chunks(a, tile.m) || !has_chunks(b, tile.n);
        // Single elements across the rows come in short pieces, the more so for few threads.
        const auto felt_rows = [&](const Operand& operand, int tile_rows) {
            const double cost = !by_elements ? 1
                                             : 1.7 + (operand.transposed && !tile.keeps_any_layout()
                                                          ? 7.6 * tile.k / tile.threads
                                                          : 0);
            return cost * std::min(operand.rows, tile_rows);
        };
        const double feed_us = 0.37 * (felt_rows(a, tile.m) + felt_rows(b, tile.n)) * tile.k *
                               bytes / chip_.unit_bytes_per_us;
        const double product_us = 1.71 * tile.m * tile.n * tile.k / chip_.unit_flops_per_us(bytes) +
                                  (by_elements ? 5e-5 : 1.56e-5) * (tile.m + tile.n) * tile.k;
        step_.working_us = std::hypot(product_us, feed_us);
        step_.waiting_us = std::hypot(0.7 / (tile.stages - 1), 0.83 * step_.working_us);
        // A short piece that is not aligned wastes much of the lines at its ends.
        const auto fetched = [&](const Operand& operand, int tile_rows) {
            const bool wastes =
                operand.transposed && operand.access != Access::Wide && operand.rows > tile_rows;
            return operand.rows * (1 + (wastes ? 64.0 / (tile_rows * bytes) : 0));
        };
        waste_ = (fetched(a, tile.m) + fetched(b, tile.n)) / (1.0 * a.rows + b.rows);
        ends_.waiting_us = 0.03 * tile.m * tile.n / tile.threads * (1 + problem.types.d_count);
        ends_.working_us = 0.002 * tile.threads + 1.9e-5 * tile.m * tile.n * bytes +
                           3 * ends_.waiting_us / (resident_ * resident_);
    }

    /// Replaces the plan's time. Its variant is the splits.
    core::Plan timed(core::Plan plan, const Work& work) const {
        const int splits = plan.variant;
        const double unit_blocks = std::ceil(work.demand.tiles * splits / units_);
        const Cost block = step_ * static_cast<double>(ceil_div(work.demand.steps, splits)) + ends_;
        const double busy_us =
            overlapped_us(unit_blocks * block.working_us,
                          std::max(unit_blocks / resident_, 1.0) * block.waiting_us,
                          0.77 * waste_ * work.memory_us);
        const double sums_us =
            0.6 * chip_.launch_us +
            0.45 * static_cast<double>(plan.workspace_bytes) / chip_.memory_bytes_per_us;
        plan.microseconds = 0.6 * chip_.launch_us + busy_us + (splits > 1 ? sums_us : 0);
        return plan;
    }

  private:
    const Figures& chip_;
    int units_;
    int resident_;
    double waste_;
    /// Here waiting is a block's whole time, if it has its compute unit to itself.
    Cost step_{};
    Cost ends_{};
};

core::Plan plan_copying(const core::Matmul& problem, const Work& work, const Tile& tile,
                        const runtime::Device& device) {
    const CopyingModel model(problem, tile, device);
    core::Plan best = model.timed({.variant = 1}, work);
    for (int splits = 2; splits <= 2 * kMaxSplits && work.may_split(splits);
         splits += splits < 4 ? 1 : static_cast<int>(std::bit_floor<unsigned>(splits)) / 2) {
        const core::Plan plan = model.timed(
            {.workspace_bytes = partial_sums_bytes(problem, splits), .variant = splits}, work);
        if (plan.microseconds < best.microseconds) best = plan;
    }
    return best;
}

}  // namespace

Result<core::Plan> plan_matmul(const core::Matmul& problem, const Tile& tile,
                               const runtime::Device& device) {
    const Work work = work_of(problem, tile, device);
    if (std::string why = obstacle(problem.types.a, work.demand.tiles, device); !why.empty()) {
        return Refusal{why};
    }
    if (CopyingModel::serves(tile)) return plan_copying(problem, work, tile, device);
    core::Plan best = work.plan(1);
    for (int splits = 2; splits <= kMaxSplits && work.may_split(splits);
         splits += ceil_div(splits, 3)) {
        work.consider(splits, best);
    }
    return best;
}

Result<core::Plan> plan_matmul(const core::GroupedMatmul& problem, const Tile& tile,
                               const runtime::Device& device) {
    const Figures& chip = figures_of(device);
    double tiles = 0;
    double memory_us = 0;
    double longest_us = 0;
    Cost all_blocks{};
    for (const core::Matmul& group : problem.groups) {
        const Work work = work_of(group, tile, device);
        tiles += work.demand.tiles;
        memory_us += work.memory_us;
        longest_us = std::max(longest_us, work.of_block(1).alone_us());
        all_blocks = all_blocks + work.of_block(1) * work.demand.tiles;
    }
    if (std::string why = obstacle(problem.groups.front().types.a, tiles, device); !why.empty()) {
        return Refusal{why};
    }
    const double evenly_us = launch_us(tiles, all_blocks * (1 / tiles), memory_us, tile, device);
    // The table's upload is a launch too.
    return core::Plan{
        .microseconds = chip.launch_us + std::max(evenly_us, chip.launch_us + longest_us),
        .workspace_bytes = problem.groups.size() * sizeof(Job),
        .variant = 1};
}

}  // namespace ck::gpu
