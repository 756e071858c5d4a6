#include "gpu/reduction/held_plan.hpp"

#include "gpu/chip/figures.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Reduction;
using enum Reduction::Tensor;

/// For the largest team. Longer rows are better split among blocks.
constexpr int kMostParts = 8;

/// Whether each row of `tensor` is whole aligned runs of `width` elements.
bool has_whole_runs(const Reduction& problem, int tensor, int width) {
    const auto is_whole = [&](const Reduction::Axis& axis) {
        return (axis.is_reduced ? axis.length : axis.strides[tensor]) % width == 0;
    };
    return is_aligned(problem.data[tensor], kChunkBytes) &&
           std::all_of(problem.axes, problem.axes + problem.rank, is_whole);
}

core::Fault bad_layout(const Reduction& problem) {
    // One of the axes is the reduced one.
    if (core::has_contiguous_rows(problem) && problem.rank <= 3 &&
        core::row_count(problem) <= kMostNumberedRows && has_short_strides(problem)) {
        return {};
    }
    return Refusal{concat("this kernel needs at most ", kMostNumberedRows,
                          " contiguous rows, along two axes at "
                          "most, but the problem is ",
                          core::describe(problem))};
}

core::Fault bad_plain_rows(const Reduction& problem, int width) {
    for (const int tensor : {kX, kY, kGamma, kBeta, kD0}) {
        const bool has_rows = core::has_tensor(problem.types, tensor) &&
                              !core::is_per_row(problem.types.kind, tensor);
        if (!has_rows || has_whole_runs(problem, tensor, width)) continue;
        return Refusal{concat("this kernel needs rows of ", Reduction::name_of(tensor),
                              " that are aligned runs of ", width, " elements, but they start at ",
                              problem.data[tensor], " in ", core::describe(problem))};
    }
    if (core::Fault fault = bad_softmax_beta(problem)) return fault;
    if (problem.formula.after.count == 0) return {};
    return Refusal{concat("the functor after the normalisation has ", problem.formula.after.count,
                          " steps, but this kernel runs none")};
}

/// A thread waits for its runs of gamma and beta one after another. So where the rows leave the
/// device idle, a row's `members` get company. On an H100 that gains up to 17%, but loses as much
/// for the other kinds, and 12% for 8 rows.
int with_idle_threads(int members, const Reduction& problem, const HeldFacts& facts,
                      const runtime::Device& device) {
    constexpr int kFewestRows = 32;
    const long_index_t rows = core::row_count(problem);
    if (problem.types.kind != Reduction::Kind::Normalize || rows < kFewestRows ||
        members <= facts.fewest_members) {
        return members;
    }
    const long_index_t share = long_index_t{device.compute_units} * facts.most_threads / rows;
    const long_index_t runs = core::row_length(problem) / facts.width;
    const auto most = std::min<long_index_t>({share, runs, facts.most_threads / 2});
    return std::max(members, static_cast<int>(std::bit_floor<std::uint64_t>(most)));
}

int most_members(const HeldFacts& facts) {
    return std::min(facts.most_cluster_blocks * facts.most_threads, kLargestTeam);
}

bool can_take_parts(const Reduction& problem) {
    return problem.types.kind == Reduction::Kind::Reduce &&
           !core::has_tensor(problem.types, kIndices);
}

/// A fold takes a long row in equal parts, so its teams need be no larger than fills the device.
/// On an H100, sums of 256 x 150528 take 27 us that way, and 35 us in clusters.
int held_length(const Reduction& problem, const HeldFacts& facts, const runtime::Device& device) {
    const long_index_t length = core::row_length(problem);
    if (!can_take_parts(problem)) return static_cast<int>(length);
    const long_index_t share = long_index_t{device.compute_units} * facts.most_threads /
                               std::max<long_index_t>(core::row_count(problem), 1);
    // With few waves of blocks, larger ones leave less of the last wave to run alone.
    constexpr int kFewRowsOnUnit = 6;
    const int least = share * kFewRowsOnUnit > facts.most_threads ? 512 : 256;
    const auto members = static_cast<long_index_t>(
        std::bit_floor<std::uint64_t>(std::clamp<long_index_t>(share, least, most_members(facts))));
    if (length <= members * kHeldValues) return static_cast<int>(length);
    constexpr int kPartUnit = 64;  // So that every part starts in its line as the row does.
    return static_cast<int>(
        round_up(ceil_div(length, ceil_div(length, members * kHeldValues)), kPartUnit));
}

Teams teams_for(const Reduction& problem, int held, const HeldFacts& facts,
                const runtime::Device& device) {
    constexpr int kSmallBlock = 128;
    const int runs = held / facts.width;
    const bool has_edges =
        !has_whole_runs(problem, core::maps_rows(problem.types.kind) ? kY : kX, facts.width);
    // Two lanes fill a sector.
    const int fewest = std::max(has_edges ? facts.fewest_members : std::min(runs, 2),
                                ceil_div(runs * facts.width, kHeldValues));
    const int members = with_idle_threads(fewest, problem, facts, device);
    if (members <= kGroupLanes)
        return {1, static_cast<int>(std::bit_ceil<unsigned>(members)), {kSmallBlock}};

    // Small blocks that share a compute unit take turns at loading, computing and storing. On an
    // H100, softmax of 2048 x 32000 takes 103 us with one on each unit, and 90 us with four. With
    // only a few rows, a smaller cluster meets sooner.
    const bool has_few_rows =
        core::row_count(problem) * kFullClusterBlocks <= device.compute_units &&
        members <= kFullClusterBlocks * facts.most_threads;
    const int wanted =
        members <= facts.most_threads / 2 ? 1 : ceil_div(members, facts.most_threads / 4);
    const int blocks =
        std::min({static_cast<int>(std::bit_ceil<unsigned>(wanted)), facts.most_cluster_blocks,
                  has_few_rows ? kFullClusterBlocks : facts.most_cluster_blocks});
    const int threads = round_up(ceil_div(members, blocks), figures_of(device).lanes);
    return {1, threads, {threads, blocks}};
}

/// On an H100, 3 MB ahead makes softmax of 512 x 128256 10% faster. 8 MB ahead is 10% slower than
/// not at all, and so are requests for rows of only a few sectors.
int blocks_ahead(const Reduction& problem, const Teams& teams, const runtime::Device& device) {
    constexpr int kCacheShare = 16;
    constexpr int kFewestMembers = 4;
    if (teams.members() < kFewestMembers) return 0;
    const auto blocks = static_cast<double>(teams.blocks_for(core::row_count(problem)));
    return static_cast<int>(static_cast<double>(device.cache_bytes) / kCacheShare * blocks /
                            core::input_bytes(problem));
}

}  // namespace

Result<core::Plan> plan_held(const Reduction& problem, const HeldFacts& facts,
                             const runtime::Device& device) {
    core::Fault fault = bad_layout(problem);
    if (!fault) fault = bad_prologue(problem.formula.before);
    if (!fault && facts.is_plain) fault = bad_plain_rows(problem, facts.width);
    if (fault) return *std::move(fault);
    const int most = most_members(facts) * kHeldValues * (can_take_parts(problem) ? kMostParts : 1);
    if (const long_index_t length = core::row_length(problem); length > most) {
        return Refusal{concat("a row has ", length, " elements, but this kernel holds ", most)};
    }
    const Figures& chip = figures_of(device);
    const double bytes = core::input_bytes(problem) + core::output_bytes(problem);
    // The other kernels reach the chip's figure, and these pass it.
    const double slowness = facts.is_plain ? 0.9 : 0.95;
    // However few values a thread has, on an H100 it takes as long as so many bytes do.
    using enum Reduction::Kind;
    const Reduction::Kind kind = problem.types.kind;
    const double thread_bytes = (kind == Normalize ? 75
                                 : kind == Softmax ? 67
                                                   : 50) *
                                (facts.is_plain ? 0.4 : 1);
    const int held = held_length(problem, facts, device);
    const int members = teams_for(problem, held, facts, device).members();
    const double threads = members <= facts.fewest_members
                               ? static_cast<double>(core::row_count(problem)) * members
                               : 0;
    const double memory_us =
        std::max(slowness * bytes, threads * thread_bytes) / chip.memory_bytes_per_us;
    const auto later_parts = (core::row_length(problem) - 1) / std::max(held, 1);
    return core::Plan{chip.launch_us +
                      std::max(memory_us, static_cast<double>(later_parts) * chip.band_us)};
}

HeldJob held_job(const Reduction& problem, const HeldFacts& facts, const runtime::Device& device) {
    const Figures& chip = figures_of(device);
    const int held = held_length(problem, facts, device);
    const Teams teams = teams_for(problem, held, facts, device);
    const long_index_t rows = core::row_count(problem);
    const int resident = device.compute_units * (facts.most_threads / teams.shape().threads);
    const auto length = static_cast<int>(core::row_length(problem));
    const bool looks_ahead = teams.blocks_for(rows) > resident && held == length;
    const bool adds_to_x = problem.types.kind == Reduction::Kind::Normalize;
    return {
        .teams = teams,
        .rows = static_cast<int>(rows),
        .length = length,
        .held_length = held,
        .inner_rows = inner_rows_of(problem),
        .alignment_mask = chip.wide_alignment - 1U,
        .early_blocks = resident,
        .blocks_ahead = looks_ahead ? blocks_ahead(problem, teams, device) : 0,
        .x = row_tensor(problem, kX),
        .y = row_tensor(problem, kY),
        .addend = row_tensor(problem, adds_to_x ? kD0 : kPrior),
        .addend_weight = adds_to_x ? problem.formula.before.steps[0].p
                                   : static_cast<float>(problem.formula.beta),
    };
}

}  // namespace ck::gpu
