#include "gpu/matmul_plan.hpp"

#include <span>

namespace ck::gpu {
namespace {

constexpr int kElementBytes = 2;
constexpr int kMaxSplits = 64;
/// How much longer eight elements take one by one than as a chunk.
constexpr double kNarrowCost = 8;

template <class Pointer>
bool has_wide_rows(const core::Matrix<Pointer>& matrix, const Figures& chip) {
    return access_to(matrix, kElementBytes, 16, chip) == Access::Wide;
}

Operand operand_of(const core::InputMatrix& matrix, long_index_t rows, long_index_t k,
                   const Figures& chip) {
    const bool transposed = matrix.row_stride != 0 &&
                            (matrix.column_stride == 0 || matrix.row_stride < matrix.column_stride);
    return {.matrix = matrix,
            .rows = rows,
            .k = k,
            .transposed = transposed,
            .wide = has_wide_rows(transposed ? matrix.transposed() : matrix, chip)};
}

double cost_of_access(bool wide) { return wide ? 1 : kNarrowCost; }

/// Of one block. The blocks that a compute unit holds wait at the same time, but work in turn.
struct Cost {
    double waiting_us;
    double working_us;
};

/// The time of one tile on one problem, for any split of k.
class CostModel {
  public:
    CostModel(const core::Matmul& problem, const Tile& tile, const runtime::Device& device)
        : chip_(figures_of(device)),
          units_(device.compute_units),
          tiles_(ceil_div(problem.m, tile.m) * ceil_div(problem.n, tile.n)),
          steps_(ceil_div(problem.k, tile.k)),
          resident_blocks_(tile.resident_blocks),
          outputs_(static_cast<double>(problem.m) * static_cast<double>(problem.n)) {
        const double a_cost = cost_of_access(a_operand(problem, chip_).wide);
        const double b_cost = cost_of_access(b_operand(problem, chip_).wide);
        const double step_bytes = (tile.m * a_cost + tile.n * b_cost) * tile.k * kElementBytes;
        step_ = {.waiting_us = chip_.step_us,
                 .working_us = 2.0 * tile.m * tile.n * tile.k / chip_.unit_flops_per_us +
                               step_bytes / chip_.unit_bytes_per_us};

        double output_cost = cost_of_access(has_wide_rows(problem.e, chip_));
        double full_tensors = 1;
        for (const core::InputMatrix& d : std::span(problem.ds, problem.types.d_count)) {
            output_cost += cost_of_access(has_wide_rows(d, chip_));
            full_tensors += d.row_stride != 0 && d.column_stride != 0 ? 1 : 0;
        }
        // Each band of 16 rows a wave waits for each D in turn. Partial sums are f32, and read
        // none.
        const double bands_us = tile.of_wave(chip_.lanes).m / 16.0 * chip_.band_us;
        const double tile_us = tile.m * tile.n * kElementBytes / chip_.unit_bytes_per_us;
        epilogue_ = {.waiting_us = bands_us * (1 + problem.types.d_count),
                     .working_us = tile_us * output_cost};
        split_epilogue_ = {.waiting_us = bands_us, .working_us = tile_us * 2};

        const double inputs =
            static_cast<double>(problem.m + problem.n) * static_cast<double>(problem.k);
        memory_us_ = (inputs + full_tensors * outputs_) * kElementBytes / chip_.memory_bytes_per_us;
    }

    /// Splitting k can pay only while it gives idle compute units work.
    bool may_split(int splits) const {
        return splits <= kMaxSplits && splits <= steps_ &&
               tiles_ * splits <= long_index_t{units_} * resident_blocks_ * 2;
    }

    double microseconds(int splits) const {
        const long_index_t unit_blocks = ceil_div(tiles_ * splits, units_);
        const long_index_t rounds = ceil_div(unit_blocks, resident_blocks_);
        const auto unit_us = [&](Cost cost) {
            return static_cast<double>(rounds) * cost.waiting_us +
                   static_cast<double>(unit_blocks) * cost.working_us;
        };
        const double busy_us = static_cast<double>(ceil_div(steps_, splits)) * unit_us(step_) +
                               unit_us(splits == 1 ? epilogue_ : split_epilogue_);
        // The two overlap, but not perfectly.
        const double kernel_us =
            chip_.launch_us + std::sqrt(busy_us * busy_us + memory_us_ * memory_us_);
        if (splits == 1) return kernel_us;
        const double partial_bytes = 2.0 * splits * outputs_ * sizeof(float);
        return kernel_us + chip_.launch_us + partial_bytes / chip_.memory_bytes_per_us;
    }

  private:
    const Figures& chip_;
    int units_;
    long_index_t tiles_;
    long_index_t steps_;
    int resident_blocks_;
    double outputs_;
    Cost step_{};
    Cost epilogue_{};
    Cost split_epilogue_{};
    double memory_us_;
};

}  // namespace

Operand a_operand(const core::Matmul& problem, const Figures& chip) {
    return operand_of(problem.a, problem.m, problem.k, chip);
}

Operand b_operand(const core::Matmul& problem, const Figures& chip) {
    return operand_of(problem.b.transposed(), problem.n, problem.k, chip);
}

PartialSums partial_sums(const core::Matmul& problem, int splits, std::byte* workspace) {
    return {.data = reinterpret_cast<float*>(workspace),
            .m = problem.m,
            .pitch = round_up(problem.n, kRunLength),
            .splits = splits};
}

core::Plan plan_matmul(const core::Matmul& problem, const Tile& tile,
                       const runtime::Device& device) {
    const CostModel model(problem, tile, device);
    core::Plan best{.microseconds = model.microseconds(1), .workspace_bytes = 0, .variant = 1};
    for (int splits = 2; model.may_split(splits); splits += ceil_div(splits, 3)) {
        const double microseconds = model.microseconds(splits);
        if (microseconds >= best.microseconds) continue;
        const PartialSums sums = partial_sums(problem, splits, nullptr);
        best = {.microseconds = microseconds,
                .workspace_bytes = splits * sums.m * sums.pitch * sizeof(float),
                .variant = splits};
    }
    return best;
}

}  // namespace ck::gpu
