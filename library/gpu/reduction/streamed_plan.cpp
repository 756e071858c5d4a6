#include "gpu/reduction/streamed_plan.hpp"

#include "core/reduction/stages.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {
namespace {

/// The least power of two that reaches `count`, up to `most`.
int enough_for(long_index_t count, int most) {
    return static_cast<int>(std::bit_ceil<unsigned>(std::clamp<long_index_t>(count, 1, most)));
}

/// How much more than its elements a pass moves, when lines are shorter than a cache line's half
/// and other blocks take the rest.
double waste_of(const core::Reduction& problem, const core::Walk& walk) {
    constexpr double kFetchedBytes = 64;
    if (walk.goes_across() || walk.line_length() >= walk.row_length()) return 1;
    const double line_bytes = static_cast<double>(walk.line_length()) *
                              core::facts_of(problem.types.tensors[core::Reduction::kX]).bytes;
    return 1 + kFetchedBytes / line_bytes;
}

double microseconds_for(const core::Reduction& problem, const core::Walk& walk, bool is_split,
                        double batches, const Figures& chip) {
    // Of a thread, from one batch's loads to the next one's.
    const double batch_us = 0.7 * chip.band_us;
    // A stage starts as the one before it ends.
    const double stage_us = 0.6 * chip.launch_us;
    const bool maps = core::maps_rows(problem.types.kind);
    // Without a split, some of the second reading comes from the caches.
    const double readings = !maps ? 1 : is_split ? 2 : 1.7;
    const double bytes = waste_of(problem, walk) *
                         (readings * core::input_bytes(problem) + core::output_bytes(problem));
    const int stages = !is_split ? 0 : maps ? 2 : 1;
    return chip.launch_us + stages * stage_us +
           std::hypot(bytes / chip.memory_bytes_per_us, batches * batch_us * (maps ? 3 : 1));
}

}  // namespace

StreamShape stream_shape(const core::Reduction& problem, const core::Walk& walk, bool is_split,
                         const StreamFacts& facts, const runtime::Device& device) {
    const long_index_t resident = long_index_t{device.compute_units} * facts.resident_blocks;
    const long_index_t batches = ceil_div(walk.steps(), facts.runs_in_flight);

    // Starting and merging cost as much as several batches, so a thread takes several if there is
    // enough for all.
    constexpr int kMostBatchesEach = 8;
    const long_index_t batches_each = std::clamp<long_index_t>(
        walk.slots() * batches / (resident * kStreamThreads), 1, kMostBatchesEach);
    int abreast = 1;
    if (walk.goes_across()) {
        // Eight runs of f16 are a cache line.
        const bool is_wide = walk.slots() >= kGroupLanes * resident;
        abreast = enough_for(walk.slots(), is_wide ? kGroupLanes : 8);
    }
    int members = enough_for(ceil_div(batches, batches_each), kStreamThreads / abreast);
    // Two lanes fetch a whole sector.
    if (abreast == 1) members = std::max(members, enough_for(walk.steps(), 2));
    const Teams teams(abreast, members, {kStreamThreads});

    const long_index_t blocks = teams.blocks_for(walk.slots());
    const long_index_t team_batches = ceil_div(batches, members);
    long_index_t splits = 1;
    if (is_split) {
        // As many blocks as start at once, each with the same number of batches.
        const long_index_t filling =
            std::clamp<long_index_t>(resident / blocks, 1, std::max<long_index_t>(team_batches, 1));
        const long_index_t most = core::kMostStepsInLane / facts.runs_in_flight;
        const long_index_t each =
            std::clamp<long_index_t>(ceil_div(team_batches, filling), 1, most);
        splits = std::clamp<long_index_t>(ceil_div(team_batches, each), 1, core::kMostSplits);
    }
    const long_index_t own_batches = ceil_div(team_batches, splits);
    const double waves =
        std::max(1.0, static_cast<double>(blocks * splits) / static_cast<double>(resident));
    return {
        .teams = teams,
        .splits = static_cast<int>(splits),
        .steps = own_batches * facts.runs_in_flight,
        .microseconds = microseconds_for(
            problem, walk, is_split, waves * static_cast<double>(own_batches), figures_of(device))};
}

bool can_map_whole_runs(const core::Reduction& problem, const core::Walk& walk) {
    using enum core::Reduction::Tensor;
    const core::ElementType* types = problem.types.tensors;
    const bool has_weights = core::has_tensor(problem.types, kGamma);
    // A folded axis lies inside a run.
    const auto* axes = problem.axes + (walk.columns_in_row() > 1 ? 1 : 0);
    const auto is_simple = [&](const core::Reduction::Axis& axis) {
        const bool moves_weights =
            axis.is_reduced && (axis.strides[kGamma] | axis.strides[kBeta]) != 0;
        return axis.strides[kY] == axis.strides[kX] && !moves_weights;
    };
    return walk.has_whole_runs() && walk.has_aligned_lines() &&
           walk.line_length() % kRunLength == 0 && types[kY] == types[kX] && walk.stride(kY) == 1 &&
           is_aligned(problem.data[kY], kChunkBytes) && is_aligned(problem.data[kX], kChunkBytes) &&
           problem.axes[0].strides[kX] == 1 &&
           std::all_of(axes, problem.axes + problem.rank, is_simple) &&
           (walk.goes_across() || !has_weights) && problem.formula.before.count == 0 &&
           problem.formula.beta == 0;
}

Teams combining_teams(long_index_t partials) {
    return {1, enough_for(ceil_div(partials, kPartialsInFlight), kStreamThreads), {kStreamThreads}};
}

}  // namespace ck::gpu
