#include "gpu/reduction/column_plan.hpp"

#include <numeric>

#include "core/reduction/stages.hpp"
#include "gpu/chip/figures.hpp"
#include "gpu/overlap.hpp"
#include "gpu/reduction/held_job.hpp"
#include "runtime/text.hpp"

namespace ck::gpu {
namespace {

using core::Reduction;
using enum Reduction::Tensor;

/// Of an H100's compute units, that large clusters can fill.
constexpr double kClusterShare = 0.88;
constexpr int kSectorBytes = 32;
/// Then lines, rows and blocks can be counted in 32 bits.
constexpr int kMostCount = 1 << 30;

/// A long, contiguous row is an image with one group, if it can be cut into equal lines.
void cut_into_lines(ColumnAxes& axes) {
    constexpr int kShortestLine = 8;
    const long_index_t length = axes.in_group.length;
    const long_index_t line = std::gcd(length, kColumnThreads);
    if (line < kShortestLine) return;
    axes.images = std::exchange(axes.groups, axes.images);
    axes.lines.length = length / line;
    std::ranges::transform(axes.in_group.strides, axes.lines.strides,
                           [&](long_index_t stride) { return stride * line; });
    axes.in_group.length = line;
}

std::optional<ColumnAxes> column_axes(const Reduction& problem, int longest_held) {
    int next = 0;
    const auto take = [&](bool is_reduced) {
        const bool exists = next < problem.rank && problem.axes[next].is_reduced == is_reduced;
        return exists ? problem.axes[next++] : Reduction::Axis{1, is_reduced, {}};
    };
    ColumnAxes axes{
        .in_group = take(true), .groups = take(false), .lines = take(true), .images = take(false)};
    if (axes.lines.length == 1 && axes.images.length == 1 && axes.in_group.length > longest_held)
        cut_into_lines(axes);
    const auto has_lines = [&](int tensor) {
        return (axes.in_group.length == 1 || axes.in_group.strides[tensor] == 1) &&
               (axes.groups.length == 1 || axes.groups.strides[tensor] == axes.in_group.length);
    };
    const auto has_one_line = [&](int tensor) {
        return axes.lines.strides[tensor] == 0 && axes.images.strides[tensor] == 0;
    };
    const bool fits = next == problem.rank && axes.in_group.length > 0 && axes.lines.length > 1 &&
                      has_lines(kX) && (!core::maps_rows(problem.types.kind) || has_lines(kY)) &&
                      has_one_line(kGamma) && has_one_line(kBeta) && has_short_strides(problem) &&
                      axes.lines.length <= kMostCount &&
                      core::row_count(problem) * axes.in_group.length <= kMostCount;
    return fits ? std::optional(axes) : std::nullopt;
}

/// Tries slices and parts of several sizes.
class Planner {
  public:
    Planner(const Reduction& problem, const ColumnAxes& axes, const ColumnFacts& facts,
            const runtime::Device& device)
        : facts_(facts),
          device_(device),
          chip_(figures_of(device)),
          maps_(core::maps_rows(problem.types.kind)),
          bytes_(core::facts_of(problem.types.tensors[kX]).bytes),
          input_bytes_(core::input_bytes(problem)),
          resident_(device.compute_units * resident_column_blocks(maps_)),
          best_{.axes = axes,
                .width = 1,
                .slice_groups = 0,
                .slices = 0,
                .parts = 0,
                .microseconds = HUGE_VAL} {
        const int chunk = kChunkBytes / bytes_;
        const auto has_chunks = [&](int tensor) {
            return is_aligned(problem.data[tensor], kChunkBytes) &&
                   (axes.in_group.length * axes.groups.length | axes.lines.strides[tensor] |
                    axes.images.strides[tensor]) %
                           chunk ==
                       0;
        };
        if (has_chunks(kX) && (!maps_ || has_chunks(kY)) &&
            std::lcm(axes.in_group.length, chunk) <= most_columns(chunk))
            best_.width = chunk;
    }

    /// Its time is infinite if nothing fits.
    ColumnShape best() {
        const long_index_t group = best_.axes.in_group.length;
        const long_index_t groups = best_.axes.groups.length;
        const long_index_t unit = best_.width / std::gcd(group, best_.width);
        ColumnShape shape = best_;
        for (long_index_t wanted = unit; wanted * group <= most_columns(shape.width); wanted *= 2) {
            if (wanted * group * bytes_ < kSectorBytes && wanted < groups) continue;
            shape.slices = static_cast<int>(ceil_div(groups, wanted));
            shape.slice_groups = static_cast<int>(std::min(wanted, groups));
            try_parts(shape);
            if (shape.slices == 1) break;
        }
        return best_;
    }

  private:
    /// A map has a thread work out each column's scaler.
    int most_columns(int width) const { return kColumnThreads * (maps_ ? 1 : width); }

    void try_parts(ColumnShape shape) {
        const long_index_t rounds = ceil_div(shape.axes.lines.length, shape.deep());
        const auto consider = [&](long_index_t parts) {
            shape.parts = static_cast<int>(parts);
            if (ceil_div(rounds, parts) > core::kMostStepsInLane || shape.blocks() > kMostCount)
                return;
            shape.microseconds = microseconds_for(shape);
            if (shape.microseconds < best_.microseconds) best_ = shape;
        };
        const long_index_t sets = shape.axes.images.length * shape.slices;
        const long_index_t batches = ceil_div(rounds, kColumnValues / shape.width);
        if (facts_.is_split) {
            // On an H100, a fourth block on each unit makes sums 3% slower.
            constexpr long_index_t kUnitBlocks = 3;
            return consider(std::max(std::min(kUnitBlocks * device_.compute_units / sets, batches),
                                     ceil_div(rounds, core::kMostStepsInLane)));
        }
        const long_index_t most = std::min<long_index_t>(
            {facts_.most_cluster_blocks, kInboxBytes / facts_.state_bytes / shape.slice_groups,
             2 * batches});
        for (long_index_t parts = 1; parts <= most; parts *= 2) consider(parts);
        const auto filling = static_cast<long_index_t>(kClusterShare * resident_) / sets;
        if (filling > 2 && filling < most) consider(filling);
    }

    /// The constants are fitted to an H100, where the choice that they make is 5% slower than the
    /// best on average.
    double microseconds_for(const ColumnShape& shape) const {
        const auto blocks = static_cast<double>(shape.blocks());
        const int cluster_blocks = facts_.is_split ? 1 : shape.parts;
        const double share = cluster_blocks > 2 ? kClusterShare : 1;
        const int piece_bytes = shape.slice_columns() * bytes_;
        const bool has_sectors = piece_bytes % (2 * kSectorBytes) == 0 && shape.width > 1;
        const bool wastes = shape.slices > 1 && (!has_sectors || piece_bytes < 4 * kSectorBytes);
        const double waste = wastes ? 1 + (has_sectors ? 9.0 : 23.0) / piece_bytes : 1;
        // The second reading starts with the last lines, which the cache still has.
        const double between =
            input_bytes_ * (facts_.is_split ? 1 : std::min(share * resident_ / blocks, 1.0));
        const double missed =
            std::min(between / (0.63 * static_cast<double>(device_.cache_bytes)), 1.0);
        const double memory_us =
            0.8 * waste * input_bytes_ * (maps_ ? 2 + missed : 1) / chip_.memory_bytes_per_us;

        const auto batches = static_cast<double>(
            ceil_div(shape.axes.lines.length,
                     long_index_t{shape.parts} * shape.deep() * kColumnValues / shape.width));
        const double batch_us = (maps_ ? 1 : 0.43) * (shape.width == 1 ? 1.7 : 1);
        const double working_us =
            std::ceil(blocks / (share * device_.compute_units)) *
            ((maps_ ? 1.1 : 0.03) + 0.016 * cluster_blocks + batches * batch_us);
        const double waiting_us = std::ceil(blocks / (share * resident_)) * chip_.band_us *
                                  (maps_ ? 1 + 1.5 * batches : 0.46 * batches);

        const double partials =
            static_cast<double>(shape.axes.images.length * shape.axes.groups.length) * shape.parts;
        const double stages_us =
            chip_.launch_us * (maps_ ? 1.1 : 0.5) + 24 * partials / chip_.memory_bytes_per_us;
        return 0.6 * chip_.launch_us + overlapped_us(memory_us, working_us, waiting_us) +
               (facts_.is_split                       ? stages_us
                : cluster_blocks > kFullClusterBlocks ? 0.8
                                                      : 0);
    }

    const ColumnFacts& facts_;
    const runtime::Device& device_;
    const Figures& chip_;
    bool maps_;
    int bytes_;
    double input_bytes_;
    int resident_;
    ColumnShape best_;
};

}  // namespace

Result<ColumnShape> column_shape(const Reduction& problem, const ColumnFacts& facts,
                                 const runtime::Device& device) {
    if (core::Fault fault = bad_softmax_beta(problem)) return *std::move(fault);
    if (problem.formula.before.count > 0 ||
        step_set_of(problem.formula.after) != core::StepSet::Basic) {
        return Refusal{concat("the functors around the normalisation have ",
                              problem.formula.before.count, " and ", problem.formula.after.count,
                              " steps, but this kernel runs only an activation after it")};
    }
    const int longest_held =
        std::min(facts.most_cluster_blocks * kLargestBlock, kLargestTeam) * kHeldValues;
    if (const std::optional axes = column_axes(problem, longest_held)) {
        const ColumnShape shape = Planner(problem, *axes, facts, device).best();
        if (shape.parts > 0) return shape;
    }
    return Refusal{
        concat("this kernel needs rows that are a few neighbouring columns of not too many "
               "contiguous lines, but the problem is ",
               core::describe(problem))};
}

}  // namespace ck::gpu
