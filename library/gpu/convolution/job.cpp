#include "gpu/convolution/job.hpp"

#include "gpu/epilogue/alike_outputs.hpp"

namespace ck::gpu {
namespace {

using core::Direction;

int chunk_length(const core::ImplicitMatmul& problem) {
    return 16 / core::facts_of(problem.matmul.types.a).bytes;
}

long_index_t tap_chunks(const core::ImplicitMatmul& problem) {
    return ceil_div(problem.matmul.k, chunk_length(problem));
}

int most_taps(const core::WindowAxis& window, const core::PhasedAxis& phased) {
    return (window.taps - 1) / std::abs(phased.tap_step) + 1;
}

/// Counting each phase as long as the longest.
int phase_rows(const core::Geometry& geometry, const core::PhasedAxes& phased) {
    int rows = geometry.images;
    for (const core::PhasedAxis& axis : phased.axes) rows *= axis.longest();
    return rows;
}

bool has_padded_taps(const core::ImplicitMatmul& problem) {
    return problem.geometry.c % chunk_length(problem) != 0;
}

/// Of the weight gradient's columns. Where taps are padded, no run of E may span two either.
int column_unit(const core::ImplicitMatmul& problem) {
    return std::max(chunk_length(problem), has_padded_taps(problem) ? kRunLength : 1);
}

Tiling image_tiling(const core::ImplicitMatmul& problem, const Tile& tile) {
    const core::PhasedAxes phased(problem);
    long_index_t chunks = tap_chunks(problem);
    for (int axis = 0; axis < kSpatialRank; ++axis) {
        chunks *= most_taps(problem.geometry.axes[axis], phased.axes[axis]);
    }
    const int step_chunks = tile.k / chunk_length(problem);
    const long_index_t steps = ceil_div(chunks, step_chunks);
    // Each tap belongs to one phase, and a phase's last step is half empty on average.
    const double shared_steps = static_cast<double>(problem.geometry.taps() * tap_chunks(problem)) /
                                    step_chunks / phased.phases() +
                                (tap_chunks(problem) % step_chunks == 0 ? 0 : 0.5);
    return {.result = problem.matmul,
            .tiles_m = ceil_div(long_index_t{phase_rows(problem.geometry, phased)}, tile.m),
            .tiles_n = ceil_div(problem.matmul.n, tile.n) * phased.phases(),
            .steps = steps,
            .mean_steps = std::min(shared_steps, static_cast<double>(steps))};
}

Tiling weight_tiling(const core::ImplicitMatmul& problem, const Tile& tile) {
    const core::Geometry& geometry = problem.geometry;
    core::Matmul result = problem.matmul;
    const int parts = has_padded_taps(problem) ? geometry.taps() : 1;
    result.n /= parts;
    result.batch = {geometry.groups, parts};
    const auto divide_columns = [&](auto& matrix) {
        matrix.batch_stride = {matrix.batch_stride.inner,
                               parts > 1 ? result.n * matrix.column_stride : 0};
    };
    divide_columns(result.e);
    for (int d = 0; d < result.types.d_count; ++d) divide_columns(result.ds[d]);

    const long_index_t steps = ceil_div(result.k, tile.k);
    const long_index_t tap_columns = round_up(long_index_t{geometry.c}, column_unit(problem));
    return {.result = result,
            .tiles_m = ceil_div(result.m, tile.m),
            .tiles_n = ceil_div(geometry.taps() * tap_columns, tile.n),
            .steps = steps,
            .mean_steps = static_cast<double>(steps)};
}

ConvolutionJob job_of(const core::ImplicitMatmul& problem, const Tiling& tiling,
                      const core::Launch& launch) {
    const Figures& chip = figures_of(launch.device);
    const int splits = launch.plan.variant;
    return {.order = TileOrder({.tiles_m = static_cast<int>(tiling.tiles_m),
                                .tiles_n = static_cast<int>(tiling.tiles_n),
                                .splits = splits,
                                .batch = problem.matmul.batch,
                                .chiplets = chip.chiplets}),
            .split_steps = static_cast<int>(ceil_div(tiling.steps, splits)),
            .factors = factors_of(problem, chip),
            .partials = partial_sums(tiling.result, splits > 1 ? launch.workspace : nullptr),
            .recipe = recipe_of(tiling.result),
            .output = output_of(tiling.result, launch.device)};
}

ImageJob::Axis axis_of(const core::WindowAxis& window, const core::PhasedAxis& phased) {
    const int taps = most_taps(window, phased);
    ImageJob::Axis axis{.phased = phased,
                        .listed = {},
                        .phases = Divisor(phased.phases),
                        .longest = Divisor(phased.longest()),
                        .taps = {Divisor(taps), Divisor(std::max(taps - 1, 1))},
                        .filter_length = window.taps};
    for (int index = 0; index < std::min(phased.phases, ImageJob::Axis::kListed); ++index) {
        axis.listed[index] = phased.phase(index);
    }
    return axis;
}

}  // namespace

Factors factors_of(const core::ImplicitMatmul& problem, const Figures& chip) {
    bool are_wide = true;
    const auto factor = [&](core::InputMatrix lines, int channels, long_index_t tap_stride) {
        lines.batch_stride.outer = tap_stride;  // It bears on the alignment as a batch would.
        const int bytes = core::facts_of(problem.matmul.types.a).bytes;
        are_wide = are_wide && access_to(lines, bytes, 16, chip) == Access::Wide;
        return Factor{.data = lines.data,
                      .group_stride = lines.batch_stride.inner,
                      .pitch = static_cast<std::uint32_t>(lines.row_stride),
                      .channels = channels};
    };
    const core::Matmul& matmul = problem.matmul;
    const int c = problem.geometry.c;
    const int k = problem.geometry.k;
    const bool is_forward = problem.direction == Direction::Forward;
    const bool is_weights = problem.direction == Direction::BackwardWeight;
    const Factor a = factor(is_weights ? matmul.a.transposed() : matmul.a, is_forward ? c : k, 0);
    const Factor b = factor(is_forward ? matmul.b.transposed() : matmul.b, c, problem.tap_stride);
    return {.a = a,
            .b = b,
            .are_wide = are_wide,
            .have_whole_chunks = (a.channels | c) % chunk_length(problem) == 0};
}

Tiling tiling_of(const core::ImplicitMatmul& problem, const Tile& tile) {
    return problem.direction == Direction::BackwardWeight ? weight_tiling(problem, tile)
                                                          : image_tiling(problem, tile);
}

ImageJob image_job(const core::ImplicitMatmul& problem, const Tiling& tiling,
                   const core::Launch& launch) {
    const core::PhasedAxes phased(problem);
    const auto axis = [&](int index) {
        return axis_of(problem.geometry.axes[index], phased.axes[index]);
    };
    const ConvolutionJob product = job_of(problem, tiling, launch);
    return {.product = product,
            .axes = {axis(0), axis(1), axis(2)},
            .is_backward = problem.direction == Direction::BackwardData,
            .has_phases = phased.phases() > 1,
            .has_alike_outputs =
                launch.plan.variant == 1 && has_alike_outputs(problem.matmul, product.output),
            .rows = phase_rows(problem.geometry, phased),
            .phase_tiles = Divisor(static_cast<int>(tiling.tiles_n / phased.phases())),
            .tap_chunks = Divisor(static_cast<int>(tap_chunks(problem))),
            .tap_stride = static_cast<std::uint32_t>(problem.tap_stride)};
}

WeightJob weight_job(const core::ImplicitMatmul& problem, const Tiling& tiling,
                     const core::Launch& launch) {
    const core::Geometry& geometry = problem.geometry;
    const int unit = column_unit(problem);
    WeightJob job{.product = job_of(problem, tiling, launch),
                  .windows = {},
                  .taps = {},
                  .pixels = geometry.y_pixels(),
                  .tap_count = geometry.taps(),
                  .tap_units = Divisor((geometry.c - 1) / unit + 1),
                  .unit_shift = std::countr_zero(static_cast<unsigned>(unit)),
                  .is_padded = has_padded_taps(problem)};
    for (int axis = 0; axis < kSpatialRank; ++axis) {
        const core::WindowAxis& window = geometry.axes[axis];
        job.windows.axes[axis] = {Divisor(window.y_length), -window.left_pad, window.step,
                                  window.x_length};
        job.taps.axes[axis] = {Divisor(window.taps), 0, window.dilation, window.x_length};
    }
    return job;
}

}  // namespace ck::gpu
