#include "gpu/narrow/correlation_job.hpp"

#include "gpu/narrow/cost_model.hpp"

namespace ck::gpu::narrow {
namespace {

constexpr int kLanes = 32;
constexpr int kWaves = kTileThreads / kLanes;

struct Shape {
    int most_rows;
    int most_octets;
};

/// A plan's variant is a row of this.
constexpr Shape kShapes[] = {
    {kMostTileRows, 8}, {8, 8}, {kMostTileRows, 4}, {8, 4}, {4, 4}, {4, 2}};

int terms_of(const CorrelationJob& job, WaveShare share) {
    return job.sliding.filter_taps[kY] / share.term_taps * job.row_taps.value() *
           job.bundles.patch_octets.value();
}

/// The share that reads LDS the fewest times, if a block has enough waves for any.
std::optional<std::size_t> best_share(const CorrelationJob& job) {
    const core::PhasedAxis& along_y = job.sliding.axes[kY];
    const Strips& strips = job.strips;
    // A row of x that serves several taps cannot be zero for only those that overhang y.
    const bool ends_evenly = strips.along[kY].value() == 1 || along_y.e_length % strips.rows == 0 ||
                             strips.along[kX].value() % strips.in_tile == 0;
    const bool shares_rows = along_y.a_step == 1 && along_y.a_tap_step == 1 && ends_evenly;
    const int octets = job.bundles.tile_octets.value();

    std::optional<std::size_t> best;
    int least = 0;
    for (std::size_t row = 0; row < std::size(kWaveShares); ++row) {
        const WaveShare share = kWaveShares[row];
        const bool is_whole_column = shares_rows && share.term_taps == job.sliding.filter_taps[kY];
        if (share.term_taps > 1 && !is_whole_column) continue;
        const int parts = parts_of(terms_of(job, share), 2 * share.term_pairs);
        if (octets % share.octets != 0 || parts > kWaves * share.octets / octets) continue;
        const int reads = parts * (share.term_pairs + 1) * (octets / share.octets);
        if (!best || reads < least) std::tie(least, best) = std::pair(reads, row);
    }
    return best;
}

/// Whether the shape fits.
bool lay_out(CorrelationJob& job, const core::ImplicitMatmul& problem, Shape shape,
             const runtime::Device& device) {
    const Sliding& sliding = job.sliding;
    const Lengths lengths = sliding.lengths();
    const int rows = round_up(parts_of(lengths[kY], parts_of(lengths[kY], shape.most_rows)), 2);
    job.strips = strips_of(problem.geometry.images, lengths, rows, kFragmentColumns);

    const std::optional<std::size_t> best = best_share(job);
    if (!best) return false;
    job.share = *best;
    const WaveShare share = kWaveShares[job.share];
    job.terms = terms_of(job, share);
    const int parts = parts_of(job.terms, 2 * share.term_pairs);
    job.slabs = slabs_of(job.bundles, std::min(shape.most_octets, kWaves / parts * share.octets));
    job.waves_across = Divisor(job.slabs.tile_octets.value() / share.octets);
    job.threads = job.waves_across.value() * parts * kLanes;

    const long_index_t x_rows =
        long_index_t{rows - 1} * sliding.axes[kY].a_step + sliding.window(kY);
    const std::optional<Patch> x =
        patch_of(factor_under(sliding, problem.matmul.b, job.bundles), job.slabs.patch_octets,
                 job.strips, x_rows, sliding.window(kX));
    const std::optional<Patch> y =
        patch_of({problem.matmul.a, job.slabs.all_tile_octets, lengths, {1, 1, 1}},
                 job.slabs.tile_octets.value(), job.strips, rows, 1);
    if (!x || !y) return false;
    job.x = *x;
    job.y = *y;
    job.lds_bytes = kZeroBytes + x->bytes() + y->bytes();
    job.resident = resident_blocks(job.lds_bytes, job.threads, share.blocks * kTileThreads, device);
    job.walkers = job.strips.walkers(long_index_t{device.compute_units} * job.resident /
                                     job.slabs.count.value() / job.planes.value());
    return job.blocks() <= core::kMaxIndex && job.resident > 0;
}

CorrelationJob common_part(const core::ImplicitMatmul& problem, const Bundles& bundles) {
    CorrelationJob job{};
    job.sliding = {upright(problem.geometry), problem.direction};
    job.bundles = bundles;
    const int(&taps)[core::kSpatialRank] = job.sliding.filter_taps;
    job.planes = Divisor(taps[kZ]);
    job.row_taps = Divisor(taps[kX]);
    return job;
}

}  // namespace

Result<core::Plan> plan_correlation(const core::ImplicitMatmul& problem,
                                    const runtime::Device& device) {
    if (is_amd(device))
        return Refusal{device.architecture + " cannot read shared memory transposed"};
    const Result<Bundles> bundles = bundles_of(problem, kWaves);
    if (!bundles) return bundles.refusal();
    CorrelationJob job = common_part(problem, *bundles);
    return fastest_plan(
        std::size(kShapes), problem.geometry, [&](int variant) -> std::optional<core::Plan> {
            if (!lay_out(job, problem, kShapes[variant], device)) return {};
            return core::Plan{.microseconds = microseconds(job, problem, device),
                              .workspace_bytes = partial_sums_bytes(problem.matmul, job.walkers),
                              .variant = variant};
        });
}

CorrelationJob correlation_job(const core::ImplicitMatmul& problem, const core::Launch& launch) {
    CorrelationJob job = common_part(problem, *bundles_of(problem, kWaves));
    lay_out(job, problem, kShapes[launch.plan.variant], launch.device);
    job.partials = partial_sums(problem.matmul, launch.workspace);
    return job;
}

}  // namespace ck::gpu::narrow
