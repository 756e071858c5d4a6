// A job takes the longest of three times: that of the busiest multiprocessor, that of its traffic
// to memory, and that which its energy takes at the power limit. Long jobs meet the last, which is
// why sharing loads pays even when L2 keeps up.
#include "hopper/cost_model.hpp"

namespace ck::hopper {
namespace {

/// Microseconds, fitted to timings of every tile and cluster on an H100 80GB HBM3.
struct Figures {
    float launch = 2.2F;
    float cluster_start = 0.1F;
    float split = 0.6F;
    float split_sum = 0.004F;  ///< For each sum that a thread collects.

    // One step on one multiprocessor.
    float step_floor = 0.1F;
    float step_latency = 0.8F;  ///< Shared by the stages in flight.
    float tensor = 1.7e-5F;     ///< For each element of the tile.
    float tensor_rows = 2e-4F;  ///< For each row: a narrow wgmma waits for its A.
    float stage_byte = 1e-5F;
    float l2_byte = 1.6e-7F;  ///< For each byte that the whole device asks of L2.

    // One tile's epilogue, for each sum of a thread.
    float finish = 0.005F;
    float finish_step = 0.003F;
    float finish_shifted = 0.01F;  ///< For each matrix that is not aligned.
    float interpreting = 1.5F;     ///< A factor.
    float cooperating = 1.3F;      ///< A factor: two warps share each scheduler.
    float hiding = 1.5F;           ///< A factor: the other consumer's wgmmas take shared memory.
    float tile_change = 0.3F;

    float memory_byte = 3.4e-7F;
    float repack = 2.5F;
    float repack_byte = 7e-7F;

    // At the power limit, for the whole device.
    float power_tensor = 1.3e-7F;  ///< For each element of a tile, at each step.
    float power_rows = 2e-6F;
    float power_l2_byte = 2e-8F;
    float power_memory_byte = 2e-7F;
};

constexpr Figures kFigures;

/// A maximum with rounded corners: two limits that are close each cost something.
template <class... Times>
float longest(Times... times) {
    const auto fourth_power = [](float time) { return time * time * (time * time); };
    return std::sqrt(std::sqrt((fourth_power(times) + ...)));
}

constexpr float real(auto value) { return static_cast<float>(value); }

/// One job on one tile.
class Model {
  public:
    Model(const Job& job, const Tile& tile)
        : job_(job),
          tile_(tile),
          tile_rows_(ceil_div(job.m, tile.m)),
          tile_columns_(ceil_div(job.n, tile.n)),
          finish_(finish_time()),
          memory_bytes_(memory_bytes()) {}

    bool is_worth_trying(Cluster cluster, int resident) const {
        if (resident == 0 || cluster.m > tile_rows_ || cluster.n > tile_columns_) return false;
        return cluster.k == 1 || (can_split(cluster) && tile_rows_ * tile_columns_ <= 2 * resident);
    }

    float microseconds(Cluster cluster, int resident) const {
        const int units = halve(tile_rows_, cluster.m) * halve(tile_columns_, cluster.n);
        const float waves = real(ceil_div(units, resident));
        const float steps = real(ceil_div(job_.k_steps, cluster.k));
        const int a_bytes = job_.a_rows(tile_, cluster) * kStepBytes;
        const int b_bytes = tile_.n * kStepBytes;
        const float l2_bytes = real(halve(a_bytes, cluster.n) + halve(b_bytes, cluster.m));
        const float area = real(tile_.m * tile_.n);

        const float main_loop =
            steps *
            longest(kFigures.step_floor,
                    kFigures.step_latency / real(tile_.stages(a_bytes + b_bytes) - 1),
                    kFigures.tensor * area, kFigures.tensor_rows * real(tile_.m),
                    kFigures.stage_byte * real(a_bytes + b_bytes),
                    kFigures.l2_byte * l2_bytes * real(std::min(units, resident) * cluster.size()));
        const float next_tile =
            tile_.crew == Crew::PingPong
                ? longest(main_loop,
                          (main_loop + kFigures.hiding * finish_ + kFigures.tile_change) / 2)
                : main_loop + finish_ + kFigures.tile_change;
        const float busiest = main_loop + (waves - 1) * next_tile;

        const float power =
            real(units) * real(cluster.size()) * steps *
                (kFigures.power_tensor * area + kFigures.power_rows * real(tile_.m) +
                 kFigures.power_l2_byte * l2_bytes) +
            kFigures.power_memory_byte * memory_bytes_;
        return longest(busiest, kFigures.memory_byte * memory_bytes_, power) + finish_ +
               overheads(cluster, waves);
    }

  private:
    /// Divides by 1 or 2, rounding up.
    static int halve(int value, int divisor) { return (value + divisor - 1) >> (divisor - 1); }

    /// Each part needs a step, and the ring must hold a tile's sums.
    bool can_split(Cluster cluster) const {
        const int stage_bytes = (job_.a_rows(tile_, cluster) + tile_.n) * kStepBytes;
        return tile_.crew != Crew::PingPong &&
               (cluster.k - 1) * ceil_div(job_.k_steps, cluster.k) < job_.k_steps &&
               tile_.stages(stage_bytes) * stage_bytes >= tile_.m * tile_.n * int{sizeof(float)};
    }

    float finish_time() const {
        const EpilogueParams& epilogue = job_.epilogue;
        int shifted = epilogue.e.access == Access::Aligned ? 0 : 1;
        for (int index = 0; index < epilogue.matrix_count; ++index) {
            if (epilogue.matrices[index].access != Access::Aligned) ++shifted;
        }
        const float each_sum = kFigures.finish + kFigures.finish_step * real(epilogue.steps.count) +
                               kFigures.finish_shifted * real(shifted);
        return each_sum * real(tile_.sums_per_thread()) *
               (epilogue.line.fits ? 1 : kFigures.interpreting) *
               (tile_.crew == Crew::Cooperative ? kFigures.cooperating : 1);
    }

    float memory_bytes() const {
        return real(job_.m + long_index_t{job_.n}) * real(job_.k_steps) * kStepBytes +
               real(job_.m) * real(job_.n) * real((1 + job_.epilogue.matrix_count) * kElementBytes);
    }

    float overheads(Cluster cluster, float waves) const {
        float time = kFigures.launch;
        if (cluster.size() > 1) time += kFigures.cluster_start;
        if (cluster.k > 1)
            time += waves * (kFigures.split +
                             kFigures.split_sum * real((cluster.k - 1) * tile_.sums_per_thread()));
        if (job_.repacked_bytes > 0)
            time += kFigures.repack + kFigures.repack_byte * real(job_.repacked_bytes);
        return time;
    }

    const Job& job_;
    const Tile& tile_;
    int tile_rows_;
    int tile_columns_;
    float finish_;
    float memory_bytes_;
};

}  // namespace

Estimate fastest_cluster(const Job& job, const Tile& tile, const Residency& residency) {
    const Model model(job, tile);
    Estimate best{.microseconds = model.microseconds(kClusters[0], residency[0]), .cluster = 0};
    for (std::size_t index = 1; index < kClusters.size(); ++index) {
        if (!model.is_worth_trying(kClusters[index], residency[index])) continue;
        const float microseconds = model.microseconds(kClusters[index], residency[index]);
        if (microseconds < best.microseconds) best = {microseconds, static_cast<int>(index)};
    }
    return best;
}

}  // namespace ck::hopper
