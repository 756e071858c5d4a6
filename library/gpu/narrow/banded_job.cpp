#include "gpu/narrow/banded_job.hpp"

#include <span>

#include "gpu/epilogue/alike_outputs.hpp"
#include "gpu/narrow/adjacent.hpp"
#include "gpu/narrow/cost_model.hpp"

namespace ck::gpu::narrow {
namespace {

struct Shape {
    int pairs;
    int most_octets;
    int fragments;
};

/// A plan's variant is a row of this.
constexpr Shape kShapes[] = {{kTallPairs, 8, 1},  {kTallPairs, 4, 2},  {kTallPairs, 4, 1},
                             {kShortPairs, 4, 2}, {kShortPairs, 4, 1}, {kShortPairs, 2, 1}};

/// What does not depend on the shape of a tile.
BandedJob common_part(const core::ImplicitMatmul& problem, const Bundles& bundles) {
    BandedJob job{};
    job.sliding = {upright(problem.geometry), problem.direction};
    job.bundles = bundles;
    return job;
}

/// Whether the shape fits.
bool lay_out(BandedJob& job, const core::ImplicitMatmul& problem, Shape shape,
             const runtime::Device& device) {
    const int lanes = figures_of(device).lanes;
    const Sliding& sliding = job.sliding;
    job.slabs =
        slabs_of(job.bundles, std::min(shape.most_octets, kTileThreads / lanes / shape.fragments));
    const int octets = job.slabs.tile_octets.value();
    const int waves = octets * shape.fragments;
    job.threads = waves * lanes;
    if (job.threads > kTileThreads) return false;
    job.strips = strips_of(problem.geometry.images, sliding.lengths(), 2 * shape.pairs,
                           shape.fragments * kFragmentColumns);

    const long_index_t step = sliding.axes[kY].a_step;
    const long_index_t row_pairs = ceil_div(sliding.window(kY) + step, 2);
    const std::optional<Patch> patch =
        patch_of(factor_under(sliding, problem.matmul.a, job.bundles), job.slabs.patch_octets,
                 job.strips, 2 * ((shape.pairs - 1) * step + row_pairs), sliding.window(kX));
    if (!patch || sliding.most_taps(kZ) > kMostLdsBytes) return false;
    job.patch = *patch;
    job.tap_bytes =
        sliding.most_taps(kX) > 1 ? sliding.axes[kX].a_tap_step * patch->pixel_bytes : 0;

    // The lanes that read one pixel's octets then meet different banks.
    job.wave_sums_bytes = 2 * half_sums_bytes(shape.pairs) + (octets > 4 ? 1 : 2) * kChunkBytes;
    const int start = round_up(std::max(patch->bytes(), waves * job.wave_sums_bytes), kTapBytes);
    // A wave of 64 lanes multiplies two lines at once.
    const long_index_t lines =
        round_up(sliding.most_taps(kX) * job.bundles.patch_octets.value(), lanes / 32);
    const long_index_t all_lines = lines * octets * sliding.most_taps(kZ);
    const long_index_t lds_bytes = start + (all_lines * 2 * row_pairs + step) * kTapBytes;
    job.resident =
        resident_blocks(lds_bytes, job.threads, banded_resident_threads(shape.pairs), device);
    if (job.resident == 0) return false;
    job.lds_bytes = static_cast<int>(lds_bytes);
    job.band = {.start = start,
                .planes = Divisor(sliding.most_taps(kZ)),
                .lines = Divisor(static_cast<int>(lines)),
                .row_pairs = static_cast<int>(row_pairs),
                .tap_rows = Divisor(sliding.axes[kY].a_tap_step),
                .count = static_cast<int>(all_lines)};
    job.walkers = job.strips.walkers(long_index_t{device.compute_units} * job.resident /
                                     job.slabs.count.value() / sliding.phase_count());
    return job.blocks() <= core::kMaxIndex;
}

}  // namespace

Result<core::Plan> plan_banded(const core::ImplicitMatmul& problem, const runtime::Device& device) {
    const Result<Bundles> bundles = bundles_of(problem, kTileThreads / figures_of(device).lanes);
    if (!bundles) return bundles.refusal();
    BandedJob job = common_part(problem, *bundles);
    return fastest_plan(std::size(kShapes), problem.geometry,
                        [&](int variant) -> std::optional<core::Plan> {
                            if (!lay_out(job, problem, kShapes[variant], device)) return {};
                            return core::Plan{.microseconds = microseconds(job, problem, device),
                                              .variant = variant};
                        });
}

BandedJob banded_job(const core::ImplicitMatmul& problem, const core::Launch& launch) {
    const runtime::Device& device = launch.device;
    BandedJob job =
        common_part(problem, *bundles_of(problem, kTileThreads / figures_of(device).lanes));
    lay_out(job, problem, kShapes[launch.plan.variant], device);
    const core::InputMatrix& weights = problem.matmul.b;
    const core::Matmul joined = with_groups_joined(problem);
    job.weights = weights;
    job.tap_stride = problem.tap_stride;
    const long_index_t strides =
        weights.column_stride | weights.batch_stride.inner | problem.tap_stride;
    job.has_wide_weights = weights.row_stride == 1 && is_aligned(weights.data, kChunkBytes) &&
                           (problem.matmul.k | strides) % kOctet == 0;
    job.recipe = recipe_of(joined);
    job.output = output_of(joined, device);
    const std::span ds(joined.ds, joined.types.d_count);
    const auto is_matrix = [](const core::InputMatrix& d) { return d.row_stride != 0; };
    const auto matrices = std::ranges::count_if(ds, is_matrix);
    job.finishes_early = has_alike_outputs(joined, job.output) && matrices <= 1;
    job.matrix_d = job.finishes_early && matrices == 1
                       ? static_cast<int>(std::ranges::find_if(ds, is_matrix) - ds.begin())
                       : -1;
    return job;
}

}  // namespace ck::gpu::narrow
