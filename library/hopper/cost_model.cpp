// A job takes the longest of three times: that of the busiest multiprocessor, that of its traffic
// to memory, and that which its energy takes at the power limit. Long jobs meet the last, which is
// why sharing loads pays even when L2 keeps up.
#include "hopper/cost_model.hpp"

namespace ck::hopper {
namespace {

/// Microseconds, fitted to timings of every tile and cluster on an H100 80GB HBM3.
struct Figures {
    float launch = 1.78F;
    float split = 0.893F;
    float split_sum = 0.00699F;  ///< For each sum that a thread collects.

    // One step on one multiprocessor.
    float step_floor = 0.115F;
    float tensor = 1.55e-5F;  ///< For each element of the tile.
    float stage_row = 0.0009F;
    float request = 0.00105F;       ///< For each cache line that the block itself asks for.
    float l2_a_request = 9.56e-6F;  ///< For each that the whole device asks for.
    float l2_b_request = 5.82e-6F;
    float step_rounding = 0.0171F;
    float sharing = 1.14F;     ///< A factor: blocks that share loads wait for each other.
    float straddling = 1.46F;  ///< A factor on requests, if rows do not start on cache lines.
    float half_lines = 1.44F;  ///< A factor on requests, if a box's rows are 64 bytes.

    // One tile's epilogue, for each sum of a thread.
    float finish = 0.0115F;
    float finish_step = 0.00368F;
    float finish_shifted = 0.0101F;  ///< For each matrix that is not aligned.
    float interpreting = 1.85F;      ///< A factor.
    float narrow_chunks = 1.22F;     ///< A factor.
    float cooperating = 1.76F;       ///< A factor: two warps share each scheduler.
    float hiding = 1.92F;            ///< A factor: the other consumer's wgmmas take shared memory.
    float last_finish = 0.697F;      ///< A factor: it has the multiprocessor to itself.
    float tile_change = 0.453F;

    float factor_byte = 2.88e-7F;
    float result_byte = 1.37e-7F;
    float idle_memory =
        0.586F;  ///< How much slower memory is for the share of multiprocessors that idle.
    float split_memory = 0.0223F;  ///< And for each part of a split K.
    float repack = 1.86F;
    float repack_byte = 6.13e-7F;

    // At the power limit, for the whole device.
    float power_tensor = 7.37e-8F;  ///< For each element of a tile, at each step.
    float power_stage_row = 1.68e-7F;
    float power_a_request = 1.02e-5F;
    float power_b_request = 8.22e-6F;
    float power_memory = 0.0952F;  ///< A factor on the time of the traffic to memory.
    float power_pause = 0.241F;    ///< A factor on the epilogues that no main loop hides.
    float job_rounding = 0.265F;
};

constexpr Figures kFigures;

constexpr float real(auto value) { return static_cast<float>(value); }

/// A maximum with a rounded corner: two limits that are close each cost something.
template <class... Times>
float longest(float rounding, Times... times) {
    const float most = std::max({times...});
    const auto cube = [](float time) { return time * time * time; };
    return most + rounding * ((cube(times) + ...) - cube(most)) / (most * most);
}

/// Cache lines that TMA asks for, for each 128 bytes of a factor.
float requests_for(const View& factor) {
    return factor.matrix.row_stride % kStepK != 0 && tma_can_address(factor) ? kFigures.straddling
                                                                             : 1;
}

/// One job on one tile.
class Model {
  public:
    Model(const Job& job, const Tile& tile, int multiprocessors)
        : job_(job),
          tile_(tile),
          multiprocessors_(multiprocessors),
          tile_rows_(ceil_div(job.m, tile.m)),
          tile_columns_(ceil_div(job.n, tile.n)),
          a_requests_(requests_for(job.factors[0])),
          b_requests_(requests_for(job.factors[1]) *
                      (job.k_major[1] || tile.b_span() == kStepK ? 1 : kFigures.half_lines)),
          finish_(finish_time()),
          memory_(memory_time()) {}

    bool is_worth_trying(Cluster cluster, int resident) const {
        if (resident == 0 || cluster.m > tile_rows_ || cluster.n > tile_columns_) return false;
        return cluster.k == 1 || (tile_rows_ * tile_columns_ <= 2 * resident && can_split(cluster));
    }

    float microseconds(Cluster cluster, int resident) const {
        const int units = halve(tile_rows_, cluster.m) * halve(tile_columns_, cluster.n);
        const float waves = real(ceil_div(units, resident));
        const float steps = real(ceil_div(job_.k_steps, cluster.k));
        const float area = real(tile_.m * tile_.n);
        const int a_rows = job_.a_rows(tile_, cluster);
        const float rows = real(a_rows + tile_.n);
        const float a_requests = a_requests_ * real(halve(a_rows, cluster.n));
        const float b_requests = b_requests_ * real(halve(tile_.n, cluster.m));

        const float main_loop =
            steps * (cluster.sharers() > 1 ? kFigures.sharing : 1) *
            longest(kFigures.step_rounding, kFigures.step_floor, kFigures.tensor * area,
                    kFigures.stage_row * rows, kFigures.request * (a_requests + b_requests),

                    (kFigures.l2_a_request * a_requests + kFigures.l2_b_request * b_requests) *
                        real(std::min(units, resident) * cluster.size()));
        const float next_tile =
            tile_.crew == Crew::PingPong
                ? longest(kFigures.step_rounding, main_loop,
                          (main_loop + kFigures.hiding * finish_ + kFigures.tile_change) / 2)
                : main_loop + finish_ + kFigures.tile_change;
        const float busiest = main_loop + (waves - 1) * next_tile;

        const float step_energy = kFigures.power_tensor * area + kFigures.power_stage_row * rows +
                                  kFigures.power_a_request * a_requests +
                                  kFigures.power_b_request * b_requests;
        const float idle = 1 - real(units * cluster.size()) / (waves * real(multiprocessors_));
        const float energy =
            real(units * cluster.size()) * steps * step_energy + kFigures.power_memory * memory_;
        const float power =
            energy +
            (tile_.crew == Crew::PingPong ? 0 : kFigures.power_pause * (waves - 1) * finish_);

        const float memory = memory_ * (1 + kFigures.idle_memory * idle +
                                        kFigures.split_memory * real(cluster.k - 1));
        return longest(kFigures.job_rounding, busiest, memory, power) +
               kFigures.last_finish * finish_ + overheads(cluster, waves);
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
        const bool in_line = epilogue.route != Route::Interpreted;
        int shifted = epilogue.e.access == Access::Aligned ? 0 : 1;
        for (int index = 0; index < epilogue.matrix_count; ++index) {
            if (epilogue.matrices[index].access != Access::Aligned) ++shifted;
        }
        const float each_sum = kFigures.finish + kFigures.finish_step * real(epilogue.steps.count) +
                               kFigures.finish_shifted * real(shifted);
        return each_sum * real(tile_.sums_per_thread()) * (in_line ? 1 : kFigures.interpreting) *
               (tile_.chunk_columns < 64 ? kFigures.narrow_chunks : 1) *
               (tile_.crew == Crew::Cooperative ? kFigures.cooperating : 1);
    }

    float memory_time() const {
        const auto elements = [](const View& view) { return real(view.rows) * real(view.columns); };
        const float results = real(job_.m) * real(job_.n) * real(1 + job_.epilogue.matrix_count);
        return kElementBytes *
               (kFigures.factor_byte * (elements(job_.factors[0]) + elements(job_.factors[1])) +
                kFigures.result_byte * results);
    }

    float overheads(Cluster cluster, float waves) const {
        float time = kFigures.launch;
        if (cluster.k > 1)
            time += waves * (kFigures.split +
                             kFigures.split_sum * real((cluster.k - 1) * tile_.sums_per_thread()));
        if (job_.repacked_bytes > 0)
            time += kFigures.repack + kFigures.repack_byte * real(job_.repacked_bytes);
        return time;
    }

    const Job& job_;
    const Tile& tile_;
    int multiprocessors_;
    int tile_rows_;
    int tile_columns_;
    float a_requests_;
    float b_requests_;
    float finish_;
    float memory_;
};

}  // namespace

Estimate fastest_cluster(const Job& job, const Tile& tile, const Residency& residency) {
    const Model model(job, tile, residency[0]);
    Estimate best{.microseconds = model.microseconds(kClusters[0], residency[0]), .cluster = 0};
    for (std::size_t index = 1; index < kClusters.size(); ++index) {
        if (!model.is_worth_trying(kClusters[index], residency[index])) continue;
        const float microseconds = model.microseconds(kClusters[index], residency[index]);
        if (microseconds < best.microseconds) best = {microseconds, static_cast<int>(index)};
    }
    return best;
}

}  // namespace ck::hopper
