#include "gpu/stem/cost_model.hpp"

#include "gpu/overlap.hpp"

namespace ck::gpu::stem {
namespace {

/// Microseconds for one of each.
struct Costs {
    double launch;
    double block;
    double weight_chunk;
    double tile;
    Effort effort;
    double memory;  ///< A factor on the time that the chip's figures give for the traffic.
};

// Fitted on an H100, to every variant of 16 stems. For other chips they are guesses.
// clang-format off
constexpr Costs kCosts[] = {
    //                          rounds:             chunks:         items:
    // launch block weight tile gather item slice   x       y       any    operand general slice memory
    {1.63, 0.39, 5.0e-4, 0.24, {0.66, 0.97, 0.080,  2.0e-4, 0,      0.034, 0.107, 0.24,5.8e-3}, 0.745},
    {1.94, 0.32, 1.4e-3, 0.58, {0,    0,    0.060,  0,      2.3e-4, 0.134, 0.3,   0.16,8.0e-3}, 0.966},
    {0.28, 2.38, 0,      0.97, {0.21, 0,    0.152,  3.2e-4, 2.7e-4, 0,     0,     0,   4.1e-4}, 0.954},
};
// clang-format on
constexpr double kFittedFlops = 7.5e6;

/// Larger tiles of the Ds push each other out of the L2 cache before they are read.
double eviction_factor(double operand_bytes) {
    return 1 + std::max(operand_bytes - (32 << 10), 0.0) / 480e3;
}

}  // namespace

double estimate(core::Direction direction, const Workload& workload, const Figures& chip) {
    const Costs& costs = kCosts[static_cast<int>(direction)];
    const Effort& effort = workload.effort;
    const auto cost = [&](double Effort::* member) {
        return effort.*member * costs.effort.*member;
    };
    const double slowness = kFittedFlops / chip.unit_flops_per_us(2);

    const double waits = costs.tile + cost(&Effort::gather_rounds) + cost(&Effort::item_rounds) +
                         cost(&Effort::slice_rounds);
    const double work = cost(&Effort::gathered_chunks) + cost(&Effort::copied_chunks) +
                        cost(&Effort::items) + cost(&Effort::operand_items) +
                        cost(&Effort::general_items) + cost(&Effort::slices) * slowness;
    const double busy = workload.tiles * (waits + workload.sharing_blocks * work);
    const double memory = costs.memory * eviction_factor(workload.operand_bytes) *
                          workload.traffic_bytes / chip.memory_bytes_per_us;
    return costs.launch + overlapped_us(busy, memory, 0) +
           workload.sharing_blocks * (costs.block + costs.weight_chunk * workload.weight_chunks);
}

}  // namespace ck::gpu::stem
