// Lays a job out for one tile and cluster.
#include "hopper/job.hpp"

namespace ck::hopper {
namespace {

/// `extent` is along M or N, `span` is the width of a box if the factor is not K-major, and
/// `sharers` blocks load a slice each.
Factor make_factor(bool k_major, int extent, int span, int sharers) {
    const int box_columns = k_major ? kStepK : span;
    const int box_rows = k_major ? extent : kStepK;
    const int box_bytes = box_rows * box_columns * kElementBytes;
    return {.k_major = k_major,

            .stage_offset = 0,
            .step_bytes = extent * kStepBytes,
            .box_bytes = box_bytes,
            .box_columns = box_columns,
            .slice_rows = box_rows / sharers,
            .slice_bytes = box_bytes / sharers};
}

Grid make_grid(const Job& job, const Tile& tile, Cluster cluster, int resident_clusters) {
    // With bands this high, one wave of tiles is about square.
    constexpr int kBandHeight = 2048;
    const int unit_height = tile.m * cluster.m;
    const int rows = ceil_div(job.m, unit_height);
    const int columns = ceil_div(job.n, tile.n * cluster.n);
    const int band_rows = ceil_div(rows, ceil_div(rows, kBandHeight / unit_height));
    const int units = rows * columns;
    return {.units = units,
            .columns = columns,
            // Sums cross between the parts of a split K through the ring, which ends its use.
            .clusters = cluster.k > 1 ? units : std::min(units, resident_clusters),
            .full_bands = rows / band_rows,
            .band_units = Divisor(band_rows * columns),
            .band_rows = Divisor(band_rows),
            .last_band_rows = Divisor(std::max(rows % band_rows, 1))};
}

}  // namespace

Params make_params(const Job& job, const Tile& tile, Cluster cluster, int resident_clusters) {
    Params params{};
    auto& [a, b] = params.factors;
    a = make_factor(job.k_major[0], job.a_rows(tile, cluster), kStepK, cluster.n);
    b = make_factor(job.k_major[1], tile.n, tile.b_span(), cluster.m);
    b.stage_offset = a.step_bytes;

    for (std::size_t index = 0; index < job.factors.size(); ++index) {
        const Factor& factor = params.factors[index];
        params.maps[index] = make_tensor_map(job.factors[index], factor.slice_rows,
                                             factor.box_columns * kElementBytes);
    }
    params.m = job.m;
    params.n = job.n;
    params.k_steps = job.k_steps;
    params.part_steps = ceil_div(job.k_steps, cluster.k);
    params.stage_bytes = a.step_bytes + b.step_bytes;
    params.stages = tile.stages(params.stage_bytes);
    params.cluster = cluster;
    params.grid = make_grid(job, tile, cluster, resident_clusters);
    // On an H100 it saves 0.2 us if each part of B is read once, and costs up to 0.8 us if not.
    params.prefetches = job.m <= tile.m * cluster.m;
    params.epilogue = job.epilogue;
    params.epilogue.per_chunk = Divisor(std::max(job.epilogue.matrix_count, 1));
    return params;
}

}  // namespace ck::hopper
