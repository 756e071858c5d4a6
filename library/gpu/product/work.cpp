#include "gpu/product/work.hpp"

#include "gpu/epilogue/splits.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {

double cost_of(Access access, int element_bytes) {
    return access == Access::Wide ? 1 : 16.0 / element_bytes;
}

Cost step_cost(const Tile& tile, double a_cost, double b_cost, const Figures& chip) {
    const int bytes = tile.element_bytes;
    const double feed_us =
        (tile.m * a_cost + tile.n * b_cost) * tile.k * bytes / chip.unit_bytes_per_us;
    const double product_us = 2.0 * tile.m * tile.n * tile.k / chip.unit_flops_per_us(bytes);
    // On an H100, the slow products of f32 and f64 hide most of the feed, and direct copies of
    // whole panels are then never late.
    const bool is_never_late = tile.stages > 2 && !tile.is_skinny();
    return bytes > 2 ? Cost{is_never_late ? 0 : chip.step_us, std::hypot(product_us, feed_us / 2)}
                     : Cost{chip.step_us, product_us + feed_us};
}

int resident_blocks(const Tile& tile, const runtime::Device& device) {
    const bool is_sm90 = device.architecture == "sm_90";
    return is_sm90 && tile.sm90_blocks != 0 ? tile.sm90_blocks : tile.resident_blocks;
}

double launch_us(double blocks, Cost block, double memory_us, const Tile& tile,
                 const runtime::Device& device) {
    const double unit_blocks = std::ceil(blocks / device.compute_units);
    const double rounds = std::ceil(unit_blocks / resident_blocks(tile, device));
    const double busy_us = rounds * block.waiting_us + unit_blocks * block.working_us;
    // The compute units and the memory overlap, but perfectly only in a stream of small blocks.
    const bool is_stream = tile.is_tiny() && rounds > 1;
    return figures_of(device).launch_us +
           (is_stream ? std::max(busy_us, memory_us) : std::hypot(busy_us, memory_us));
}

std::string obstacle(core::ElementType factor, double tiles, const runtime::Device& device) {
    if (!multiplies(device, factor)) {
        return concat("this build has no instruction that multiplies ", core::facts_of(factor).name,
                      " on ", device.architecture);
    }
    if (tiles > TileOrder::kMaxBlocks) {
        return concat("E has ", tiles, " tiles, but the limit is ", TileOrder::kMaxBlocks);
    }
    return {};
}

Work::Work(const core::Matmul& result, const Demand& asked, const Tile& tile,
           const runtime::Device& device)
    : demand(asked), result_(result), tile_(tile), device_(device) {
    const Figures& chip = figures_of(device);
    // Bytes for each element of E: as a compute unit feels them, and as the memory does.
    double felt_bytes = 0;
    double output_bytes = 0;
    const auto add_tensor = [&](const auto& matrix, core::ElementType type) {
        const int size = core::facts_of(type).bytes;
        const bool repeats = matrix.column_stride == 0;
        felt_bytes += size * (repeats ? 1 : cost_of(access_to(matrix, size, 16, chip), size));
        output_bytes += repeats || matrix.row_stride == 0 ? 0 : size;
    };
    add_tensor(result.e, result.types.e);
    for (int d = 0; d < result.types.d_count; ++d) {
        add_tensor(result.ds[d], result.types.ds[d]);
    }
    // Each band of 16 rows a wave waits for each D in turn. Partial sums read none.
    const double bands_us = tile.of_wave(chip.lanes).m / 16.0 * chip.band_us;
    const double byte_us = tile.m * tile.n / chip.unit_bytes_per_us;
    epilogue_ = {.waiting_us = bands_us * (1 + result.types.d_count),
                 .working_us = byte_us * felt_bytes};
    split_epilogue_ = {.waiting_us = bands_us, .working_us = byte_us * tile.sum_bytes()};

    const double elements = static_cast<double>(result.m * result.n) *
                            static_cast<double>(core::count_of(result.batch));
    memory_us = (demand.factor_bytes + elements * output_bytes) / chip.memory_bytes_per_us;
}

Cost Work::of_block(int splits) const {
    return demand.step * static_cast<double>(ceil_div(demand.steps, splits)) +
           (splits == 1 ? epilogue_ : split_epilogue_);
}

bool Work::may_split(int splits) const {
    return splits <= demand.steps &&
           demand.tiles * splits <= 2.0 * device_.compute_units * resident_blocks(tile_, device_);
}

core::Plan Work::plan(int splits) const {
    const double product_us =
        launch_us(demand.tiles * splits, of_block(splits), memory_us, tile_, device_);
    if (splits == 1) return {.microseconds = product_us, .workspace_bytes = 0, .variant = 1};
    return {.microseconds = product_us + sum_of_splits_us(result_, splits, device_),
            .workspace_bytes = partial_sums_bytes(result_, splits),
            .variant = splits};
}

void Work::consider(int splits, core::Plan& best) const {
    const core::Plan candidate = plan(splits);
    if (candidate.microseconds < best.microseconds) best = candidate;
}

}  // namespace ck::gpu
