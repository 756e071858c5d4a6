// A job takes the longest of three times: that of the busiest multiprocessor, that of its traffic
// to memory, and that which its energy takes at the power limit. Long jobs meet the last, which is
// why sharing loads pays even when L2 keeps up.
#include "hopper/plan/cost_model.hpp"

#include "hopper/plan/cost_figures.hpp"

namespace ck::hopper {
namespace {

constexpr int kFewWaves = 6;

constexpr float real(auto value) { return static_cast<float>(value); }
constexpr float cube(float share) { return share * share * share; }

/// A maximum with a rounded corner: two limits that are close each cost something.
template <class... Times>
float longest(float rounding, Times... times) {
    const float most = std::max({times...});
    return most * (1 + rounding * ((cube(times / most) + ...) - 1));
}

/// Cache lines that TMA asks for, for each 128 bytes of a factor.
float requests_for(const View& factor, float straddling) {
    const bool straddles = factor.matrix.row_stride * factor.element_bytes() % kStepBytes != 0;
    return straddles && tma_can_address(factor) ? straddling : 1;
}

/// One matmul in elements and in bytes.
struct Extent {
    Extent(const Job& job, const core::Matmul& matmul, const Tile& tile) {
        const Task& task = job.task;
        const Size size = job.size(matmul, tile);
        m = static_cast<int>(size.m);
        n = static_cast<int>(size.n);
        k_steps = static_cast<int>(size.k_steps);
        count = static_cast<int>(size.count);

        const long_index_t k = matmul.k * task.outer_depth.length;
        const auto bytes = [&](core::ElementType type, long_index_t rows, long_index_t columns) {
            return real(facts_of(type).bytes) * real(count) * real(rows) * real(columns);
        };
        const std::optional<Implicit>& implicit = task.implicit;
        a_bytes = implicit ? real(implicit->factor_bytes[0]) : bytes(matmul.types.a, size.m, k);
        b_bytes = implicit ? real(implicit->factor_bytes[1]) : bytes(matmul.types.b, k, size.n);
        if (job.skew) b_bytes /= real(count);
        result_bytes = bytes(matmul.types.e, size.m, size.n);
        for (int d = 0; d < matmul.types.d_count; ++d) {
            if (matmul.ds[d].row_stride == 0 || matmul.ds[d].column_stride == 0) continue;
            operand_bytes += bytes(matmul.types.ds[d], size.m, size.n);
        }
    }

    int m;
    int n;
    int k_steps;
    int count;
    float a_bytes;
    float b_bytes;
    float result_bytes;
    float operand_bytes = 0;
};

/// One job on one tile.
class Model {
  public:
    Model(const Job& job, const Tile& tile, int multiprocessors)
        : job_(job),
          tile_(tile),
          figures_(figures_for(tile)),
          multiprocessors_(real(multiprocessors)),
          first_(job, job.task.matmuls.front(), tile),
          tile_rows_(ceil_div(first_.m, tile.m)),
          tile_columns_(ceil_div(first_.n, tile.n)),
          finish_(finish_time()) {
        const auto [a, b] = job.factors_of(job.task.matmuls.front());
        const bool has_half_lines = !job.k_major[1] && tile.b_span() < kStepElements;
        a_requests_ = requests_for(a, figures_.straddling) *
                      (job.has_cut_lines(tile) ? figures_.cut_lines : 1);
        b_requests_ =
            requests_for(b, figures_.straddling) * (has_half_lines ? figures_.half_lines : 1);
    }

    bool is_worth_trying(Cluster cluster, int resident) const {
        if (resident == 0 || (cluster.m > 1 && job_.m <= tile_.m)) return false;
        const std::optional<Implicit>& implicit = job_.task.implicit;
        if (implicit && !implicit->takes_clusters && cluster.size() > 1) return false;
        if (cluster.n > 1 && job_.n <= tile_.n) return false;
        if (cluster.k == 1) return true;
        if (cluster.sharers() > 1 && !tile_.is_movable()) return false;
        return tile_rows_ * tile_columns_ * first_.count <= 2 * resident * cluster.sharers() &&
               can_split(cluster);
    }

    /// Calls `visit` with the closest spacing that takes no more units
    /// than whole tiles. Then, if there are few waves, with the one that fills the last.
    template <class Visit>
    void for_each_spacing(Cluster cluster, int resident, Visit visit) const {
        if (!tile_.is_movable()) return visit(TileSpacing{tile_.m, tile_.n});
        const auto spacing_for = [&](int rows, int columns) {
            // Rows of E should not part within a sector. Boxes that lie across K stay whole, so a
            // closer spacing helps them only by the narrow loop.
            const int granule = job_.k_major[1] ? 16 : 32;
            const int run = job_.epilogue.params.runs_go_down ? gpu::kRunLength : 1;
            const int height = round_up(ceil_div(first_.m, rows * cluster.m), run);
            return TileSpacing{job_.k_major[0] ? height : tile_.m,
                               round_up(ceil_div(first_.n, columns * cluster.n), granule)};
        };
        const int rows = ceil_div(tile_rows_, cluster.m);
        const int columns = ceil_div(tile_columns_, cluster.n);
        const TileSpacing even = spacing_for(rows, columns);
        visit(even);
        const int waves = ceil_div(rows * columns * first_.count, resident);
        if (waves > kFewWaves) return;
        const int room = waves * resident / first_.count;
        TileSpacing spread = packs_rows() ? even : spacing_for(rows, room / rows);
        if (spread.n == even.n) spread = spacing_for(room / columns, columns);
        if (spread.m != even.m || spread.n != even.n) visit(spread);
    }

    float microseconds(const Layout& layout, int resident) const {
        const Load load = load_of(layout, resident);
        const bool is_lone = tile_.is_movable() && hides_finish() && load.waves == 1;
        return longest(figures_.rounding, busiest_time(load), memory_time(load), power_time(load)) +
               figures_.last_finish * finish_ * (is_lone ? figures_.lone_finish : 1) *
                   (1 + (layout.spacing.n % kStepElements != 0 ? figures_.parted_lines : 0)) +
               overheads(load);
    }

  private:
    /// What a cluster shape asks of the device.
    struct Load {
        Cluster cluster;
        float waves;
        float blocks;   ///< In one wave.
        float idle;     ///< The share of the multiprocessors' time in which they have no tile.
        float traffic;  ///< The time that memory takes at its best.
        float steps;    ///< Of one tile. The rest are for one step of one block.
        float rows;
        float a_requests;
        float b_requests;
        float area;
    };

    Load load_of(const Layout& layout, int resident) const {
        const Cluster cluster = layout.cluster;
        int units = 0;
        float steps = 0;
        float traffic = 0;
        const auto add = [&](const Extent& extent) {
            const int unit_rows = ceil_div(extent.m, layout.spacing.m * cluster.m);
            const int unit_columns = ceil_div(extent.n, layout.spacing.n * cluster.n);
            const int own = unit_rows * unit_columns * extent.count;
            units += own;
            steps += real(own) * real(job_.part_steps(tile_, cluster, extent.k_steps));
            traffic += traffic_time(extent, cluster, unit_columns, unit_rows);
        };
        add(first_);
        for (const core::Matmul& group : job_.task.matmuls.subspan(1)) add({job_, group, tile_});

        const float waves = real(ceil_div(units, resident));
        const float a_rows = real(layout.a_rows()) / real(job_.a_steps(tile_));
        const float b_rows = real(layout.b_rows());
        const bool straddles = !job_.k_major[1] && layout.spacing.n % tile_.b_span() != 0;
        return {.cluster = cluster,
                .waves = waves,
                .blocks = real(std::min(units, resident) * cluster.size()),
                .idle = 1 - real(units) * real(cluster.size()) / (waves * multiprocessors_),
                .traffic = traffic,
                .steps = steps / real(units),
                .rows = (a_rows + b_rows) * depth(),
                .a_requests = a_requests_ * a_rows / real(cluster.n),
                .b_requests =
                    b_requests_ * b_rows / real(cluster.m) * (straddles ? figures_.half_lines : 1),
                .area = area(layout)};
    }

    float traffic_time(const Extent& extent, Cluster cluster, int a_readers, int b_readers) const {
        const auto read = [&](int readers) { return readers > 1 ? figures_.rereading : 1; };
        const float factors = extent.a_bytes * read(a_readers) + extent.b_bytes * read(b_readers);
        const EpilogueParams& epilogue = job_.epilogue.params;
        const bool is_shifted =
            (epilogue.e.access == Access::Shifted && !packs_rows()) || epilogue.runs_go_down;
        const float ends = is_shifted ? figures_.shifted_bytes / real(tile_.chunk_columns) *
                                            (cluster.n > 1 ? figures_.shifted_together : 1)
                                      : 0;
        const float results = (extent.result_bytes + figures_.operand * extent.operand_bytes) *
                              (1 + ends) * (refills() > 0 ? figures_.late_matrix : 1);
        return figures_.factor_byte * factors + figures_.result_byte * results;
    }

    /// Up to the last tile's epilogue.
    float busiest_time(const Load& load) const {
        const float in_l2 =
            figures_.l2_a_request * load.a_requests + figures_.l2_b_request * load.b_requests;
        const float tensor =
            figures_.tensor * load.area + figures_.tensor_row * real(tile_.m) * depth();
        const float step =
            std::max({figures_.step_floor, job_.has_cut_lines(tile_) ? figures_.cut_step : 0,
                      tensor, figures_.stage_row * load.rows,
                      figures_.request * (load.a_requests + load.b_requests), in_l2 * load.blocks});
        const float main_loop = load.steps * step * sharing(load.cluster);
        const float whole_tile =
            main_loop + figures_.tile_change + finish_ * (hides_finish() ? figures_.hiding : 1);
        const float next_tile = hides_finish() ? std::max(main_loop, whole_tile / 2) : whole_tile;
        return main_loop + (load.waves - 1) * next_tile;
    }

    float sharing(Cluster cluster) const {
        if (cluster.sharers() == 1) return 1;
        const bool has_few_rows = tile_.is_movable() && tile_rows_ > 1 && tile_rows_ <= 4;
        return figures_.sharing *
               (has_few_rows && cluster.n > 1 && cluster.k == 1 ? figures_.sharing_few_rows : 1);
    }

    float memory_time(const Load& load) const {
        // Such a crew asks for all of a tile's D at once, and for none while it finishes the tile.
        const bool loads_in_bursts = tile_.consumers() == 3 && load.waves > kFewWaves &&
                                     job_.epilogue.params.matrix_count > 0 && refills() == 0;
        return load.traffic *
               (1 + (loads_in_bursts ? figures_.bursts : 0) + figures_.idle_memory * load.idle +
                figures_.split_memory * real(load.cluster.k - 1));
    }

    float power_time(const Load& load) const {
        const float step = figures_.power_tensor * load.area +
                           figures_.power_a_request * load.a_requests +
                           figures_.power_b_request * load.b_requests;
        const float working = multiprocessors_ * (1 - figures_.power_spared * load.idle);
        const float pauses = hides_finish() ? 0 : (load.waves - 1) * (finish_ + figures_.power_gap);
        return load.waves * load.steps * working * step + figures_.power_pause * pauses +
               figures_.power_memory * load.traffic;
    }

    float overheads(const Load& load) const {
        const float occupied = load.blocks / multiprocessors_;
        const bool has_matrix = job_.epilogue.params.matrix_count > 0;
        const float crowded_sharing = (has_matrix ? figures_.shared_matrix : 0) +
                                      (load.cluster.n > 1 ? figures_.shared_a : 0);
        const float shared_launch = figures_.shared_launch + crowded_sharing * cube(occupied);
        const float repack = figures_.repack + figures_.crowded_repack * cube(occupied) +
                             figures_.repack_byte * real(job_.repacked_bytes) +
                             figures_.turned_byte * real(job_.turned_bytes);
        const int parts = job_.task.implicit ? job_.task.implicit->parts : 1;
        const float summing = figures_.summing + figures_.summed_part * real(parts) +
                              figures_.summed_byte * (first_.result_bytes + first_.operand_bytes);
        return figures_.launch + (occupied > 0.5F ? figures_.crowding : 0) +
               (load.cluster.sharers() > 1 ? shared_launch : 0) + (parts > 1 ? summing : 0) +
               split_time(load) + edge_time() + (job_.repacked_bytes > 0 ? repack : 0) +
               (tile_.duty == Duty::Grouped ? figures_.upload : 0);
    }

    float split_time(const Load& load) const {
        if (load.cluster.k == 1) return 0;
        const float collected = real((load.cluster.k - 1) * tile_.sums_per_thread());
        const float collectors = real(tile_.consumer_warps()) / real(load.cluster.k);
        const float each_sum = figures_.split_sum + figures_.split_warp * collectors;
        return load.waves * (figures_.split + each_sum * collected) +
               (load.waves - 1) * figures_.split_wave;
    }

    float area(const Layout& layout) const {
        const int columns = layout.spacing.n <= tile_.narrow_n() ? tile_.narrow_n() : tile_.n;
        return real(tile_.m * columns) * depth() *
               (tile_.factors == Factors::Float8 ? figures_.in_pieces : 1);
    }
    /// How often a warp's slots must be filled again for a tile's Ds.
    int refills() const {
        const int chunks = tile_.slabs() * tile_.n / tile_.chunk_columns;
        return std::max(job_.epilogue.params.matrix_count * chunks - 1, 0) / tile_.slots;
    }
    float depth() const { return real(job_.depth_bytes) / kStepBytes; }
    bool hides_finish() const { return tile_.crew == Crew::PingPong; }

    /// Each part needs a step, and the ring must hold the sums that the others send.
    bool can_split(Cluster cluster) const {
        const int senders = 32 * ceil_div(tile_.consumer_warps(), cluster.k) * (cluster.k - 1);
        return tile_.may_split_k() &&
               (cluster.k - 1) * job_.part_steps(tile_, cluster, first_.k_steps) < first_.k_steps &&
               job_.ring_bytes(tile_) >= senders * tile_.sums_per_thread() * int{sizeof(float)};
    }

    float exchange_time() const {
        if (!tile_.normalizes() || tile_columns_ == 1) return 0;
        return figures_.exchange + figures_.exchange_block * real(tile_columns_);
    }

    float edge_time() const {
        const EpilogueParams& epilogue = job_.epilogue.params;
        if (epilogue.route != Route::RaggedLine) return 0;
        return real(tile_.slabs() * (job_.skew ? 2 : 1)) *
               (figures_.ragged_edge + figures_.ragged_operand * real(epilogue.matrix_count));
    }

    float finish_time() const {
        const float sums = real(tile_.sums_per_thread());
        const core::Matmul& matmul = job_.task.matmuls.front();
        const EpilogueParams& epilogue = job_.epilogue.params;
        const float steps = figures_.finish_step * real(matmul.epilogue.count);
        const float crew = (tile_.crew == Crew::Cooperative ? figures_.cooperating : 1) *
                           (tile_.consumers() == 3 ? figures_.three_cooperating : 1);
        if (epilogue.route == Route::Runs) {
            const gpu::Access access = run_access(matmul);
            const bool moves_several =
                access == gpu::Access::Wide ||
                (access == gpu::Access::Words && facts_of(matmul.types.e).bytes < 4);
            const float along_rows = moves_several ? 1 : figures_.odd_runs;
            return sums * (epilogue.runs_go_down ? figures_.runs_down : along_rows) *
                   ((figures_.run + steps) * crew +
                    figures_.run_operand * real(matmul.types.d_count));
        }
        if (epilogue.route == Route::Quantized)
            return sums * (figures_.quantizing + steps / 2 + unaligned_time()) * crew;
        const float each_sum = figures_.finish + steps + unaligned_time() +
                               (tile_.normalizes() ? figures_.normalizing : 0) +
                               (tile_.reduces() ? figures_.reducing : 0);
        const float code = epilogue.route == Route::Interpreted ? figures_.interpreting
                           : has_hot_line()                     ? 1
                                                                : figures_.cold_line;
        return exchange_time() + figures_.late_chunks * real(refills()) +
               each_sum * sums * code * (has_narrow_chunks() ? figures_.narrow_chunks : 1) * crew;
    }

    /// For each sum of a thread.
    float unaligned_time() const {
        if (packs_rows()) return figures_.finish_packed;
        const EpilogueParams& epilogue = job_.epilogue.params;
        int unaligned = epilogue.e.access == Access::Aligned ? 0 : 1;
        for (int index = 0; index < epilogue.matrix_count; ++index) {
            if (epilogue.ds[index].access != Access::Aligned) ++unaligned;
        }
        const float shifted =
            figures_.finish_shifted * (has_narrow_chunks() ? figures_.narrow_shifted : 1);
        return real(unaligned) *
               (epilogue.route == Route::RaggedLine ? figures_.finish_ragged : shifted);
    }

    bool packs_rows() const { return job_.epilogue.params.route == Route::PackedLine; }
    bool has_narrow_chunks() const { return tile_.chunk_columns < 64; }
    bool has_hot_line() const {
        const EpilogueParams& epilogue = job_.epilogue.params;
        return packs_rows() ||
               std::ranges::count(hot_lines(tile_, epilogue.route), epilogue.line.taken) > 0;
    }

    const Job& job_;
    const Tile& tile_;
    const Figures& figures_;
    float multiprocessors_;
    Extent first_;
    int tile_rows_;
    int tile_columns_;
    float finish_;
    float a_requests_;
    float b_requests_;
};

}  // namespace

std::optional<Estimate> fastest_way(const Job& job, const Tile& tile, const Residency& residency) {
    const Model model(job, tile, residency[1]);
    std::optional<Estimate> best;
    for (int index = 0; index < std::ssize(kClusters); ++index) {
        const Cluster cluster = kClusters.at(index);
        const int together = tile.normalizes() ? ceil_div(job.n, tile.n * cluster.n) : 1;
        const int resident = residency[cluster.size()] / together * together;
        if (!model.is_worth_trying(cluster, resident)) continue;
        model.for_each_spacing(cluster, resident, [&](TileSpacing spacing) {
            const float microseconds = model.microseconds({job, tile, cluster, spacing}, resident);
            if (best && microseconds >= best->microseconds) return;
            best = {microseconds,
                    {.cluster = static_cast<std::uint8_t>(index),
                     .form = job.form,
                     .spare_rows = static_cast<std::uint8_t>(tile.m - spacing.m),
                     .spare_columns = static_cast<std::uint8_t>(tile.n - spacing.n)}};
        });
    }
    return best;
}

}  // namespace ck::hopper
