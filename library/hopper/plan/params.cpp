// Lays a job out for one tile and cluster.
#include <bit>

#include "hopper/plan/job.hpp"

namespace ck::hopper {
namespace {

/// `extent` is along M or N, `span` is the width of a box if the factor is not K-major, and
/// `sharers` blocks load a slice each.
Factor make_factor(const Tile& tile, const core::InputMatrix& matrix, bool k_major, int extent,
                   int span, int sharers, int depth_bytes) {
    const int depth = tile.step_k() * depth_bytes / kStepBytes;
    const int box_rows = k_major && !tile.folds() ? extent : depth;
    const int box_bytes = box_rows * (k_major ? depth_bytes : span * kElementBytes);
    return {.k_major = k_major,
            .has_inner = matrix.batch_stride.inner != 0,
            .has_outer = tile.folds() || matrix.batch_stride.outer != 0,
            .stage_offset = 0,
            .step_bytes = extent * depth_bytes,
            .box_bytes = box_bytes,
            .box_columns = k_major ? depth : span,
            .slice_rows = box_rows / sharers,
            .slice_bytes = box_bytes / sharers};
}

/// With bands of 2048 rows, one wave of tiles is about square, which suits A and B. Low ones suit
/// the Ds and E, whose rows they keep long: on an H100 that saves 10% of 2048 x 50257 x 768.
int band_height(const Size& size, const Tile& tile) {
    // A weight gradient has only one wave, and high bands cost that of 2048 x 512 a quarter more.
    if (tile.correlates()) return 256;
    if (!tile.is_movable()) return 2048;
    constexpr long_index_t kBytesThatStayInL2 = 8 << 20;
    const bool rereads_b = size.n * size.k_steps > kBytesThatStayInL2 / kStepBytes;
    const auto depth = std::bit_ceil(static_cast<std::uint64_t>(size.k_steps * kStepElements));
    return static_cast<int>(std::clamp<std::uint64_t>(depth, rereads_b ? 1024 : 256, 2048));
}

Grid make_grid(const Size& size, const Layout& layout) {
    const Tile& tile = layout.tile;
    const int unit_height = layout.spacing.m * layout.cluster.m;
    const int classes = layout.job.skew.value_or(Skew{}).classes();
    const int most_rows = std::max(band_height(size, tile) / (unit_height * classes), 1);
    const int rows = ceil_div(static_cast<int>(size.m), unit_height);
    const int columns = ceil_div(static_cast<int>(size.n), layout.spacing.n * layout.cluster.n);
    const int band_rows = tile.normalizes() ? 1 : ceil_div(rows, ceil_div(rows, most_rows));
    return {.units = Divisor(rows * columns),
            .rows = rows,
            .columns = columns,
            .full_bands = rows / band_rows,
            .band_units = Divisor(band_rows * columns),
            .band_rows = Divisor(band_rows),
            .last_band_rows = Divisor(std::max(rows % band_rows, 1))};
}

Folds make_folds(const core::Matmul& matmul) {
    const auto padded = [](long_index_t length) {
        return static_cast<int>(round_up(length, Folds::kBox));
    };
    return {.rows = Divisor(padded(matmul.m)),
            .columns = Divisor(padded(matmul.n)),
            .depth = padded(matmul.k),
            .outer_rows = static_cast<int>(matmul.batch.outer),
            .outer_columns = static_cast<int>(matmul.batch.inner)};
}

}  // namespace

Params Layout::make_params() const {
    const core::Matmul& first = job.task.matmuls.front();
    Params params{};
    auto& [a, b] = params.factors;
    a = make_factor(tile, first.a, job.k_major[0], a_rows(), kStepElements, cluster.n,
                    job.depth_bytes);
    b = make_factor(tile, first.b, job.k_major[1], b_rows(), tile.b_span(), cluster.m,
                    job.depth_bytes);
    if (job.overlaps_b(tile)) {
        b.slice_rows = b_rows();
        b.step_bytes = b.box_bytes = b.slice_bytes = b.slice_rows * kStepBytes;
    }
    b.stage_offset = a.step_bytes;

    params.spacing = spacing;
    params.skew = job.skew.value_or(Skew{});
    a.has_inner |= params.skew.classes() > 1;
    params.batch_inner = Divisor(static_cast<int>(first.batch.inner) * params.skew.classes());
    params.part_steps =
        job.part_steps(tile, cluster, static_cast<int>(size_of(job.task, first, tile).k_steps));
    params.stage_bytes = a.step_bytes + b.step_bytes;
    // compute-sanitizer takes the last wgmma's boxes to follow on, even if they overlap.
    const int overlapped_rows = (3 * kStepElements + tile.n) / 4;
    const int rows_read = tile.is_movable() ? tile.n : job.overlaps_b(tile) ? overlapped_rows : 0;
    // A step may be shorter than the tile: see `a_rows`. wgmma still reads a whole tile, so the
    // last stage needs that much room.
    const int overhang = std::max(
        {tile.m * kStepBytes - params.stage_bytes, (rows_read - b_rows()) * kStepBytes, 0});
    params.ring_offset = kSharedBytes - job.ring_bytes(tile);
    params.stages = std::min((job.ring_bytes(tile) - overhang) / params.stage_bytes, kMaxStages);
    params.cluster = cluster;
    params.prefetches = params.batch_inner.value() * first.batch.outer == 1;
    params.epilogue = job.epilogue.params;
    params.epilogue.per_chunk = Divisor(std::max(params.epilogue.matrix_count, 1));
    params.epilogue.recipe = gpu::recipe_of(first);
    params.epilogue.row_sums = job.task.row_sums;
    params.normalization = job.task.normalization;
    if (tile.folds()) params.folds = make_folds(first);
    return params;
}

std::array<CUtensorMap, 2> make_maps(std::span<const View, 2> factors, const Params& params) {
    const auto map = [&](std::size_t index) {
        const Factor& factor = params.factors[index];
        return make_tensor_map(factors[index], factor.slice_rows, factor.box_columns);
    };
    return {map(0), map(1)};
}

Product Layout::make_product(const core::Matmul& matmul, const std::array<CUtensorMap, 2>& maps,
                             const runtime::Device& device) const {
    const Size size = job.size(matmul, tile);
    Product product{.maps = {maps[0], maps[1]},
                    .grid = make_grid(size, *this),
                    .k_steps = static_cast<int>(size.k_steps),
                    .tensors = gpu::output_of(matmul, device)};
    for (int d = 0; d < matmul.types.d_count; ++d) {
        product.tensors.ds[job.epilogue.places.at(d)] = matmul.ds[d];
    }
    if (job.skew) {
        product.tensors.m = job.m;
        product.tensors.e = in_classes(product.tensors.e, *job.skew);
        for (core::InputMatrix& d : product.tensors.ds) d = in_classes(d, *job.skew);
    }
    return product;
}

}  // namespace ck::hopper
