#include "gpu/map/patch_jobs.hpp"

#include <optional>

namespace ck::gpu {
namespace {

using core::Map;
using core::Sweep;

/// Bounds a job's elements and its offsets, with room for the padding of patches.
constexpr long_index_t kMaxExtent = 1 << 29;
/// The length of the lines into which one axis is folded, or short rows are joined.
constexpr int kLineLength = 2048;
/// Runs along an axis of this length would be at least half empty.
constexpr int kShortLength = kRunLength / 2;
/// A transpose into longer rows than this does better to scatter them than to gather.
constexpr int kMostGatheredRows = 48;

/// The part of `sweep` with `length` indices from `first` along an axis.
Sweep part_of(Sweep sweep, int axis, long_index_t first, long_index_t length) {
    for (int tensor = 0; tensor < tensor_count(sweep); ++tensor) {
        sweep.data[tensor] =
            static_cast<std::byte*>(sweep.data[tensor]) +
            first * sweep.axes[axis].strides[tensor] * element_bytes(sweep, tensor);
    }
    sweep.axes[axis].length = length;
    return sweep;
}

/// The axis to halve, if `sweep` is too large for one job.
std::optional<int> oversized_axis(const Sweep& sweep) {
    const std::span axes = axes_of(sweep);
    for (int tensor = 0; tensor < tensor_count(sweep); ++tensor) {
        const auto reach = [&](const Map::Axis& axis) {
            return (axis.length - 1) * axis.strides[tensor];
        };
        long_index_t span = 0;
        for (const Map::Axis& axis : axes) span += reach(axis);
        if (span > kMaxExtent) return std::ranges::max_element(axes, {}, reach) - axes.begin();
    }
    if (elements_of(sweep) <= kMaxExtent) return std::nullopt;
    return std::ranges::max_element(axes, {}, &Map::Axis::length) - axes.begin();
}

/// `interleaved` gives neighbouring indices to neighbouring threads, and not to one.
PatchAxis cut(long_index_t length, bool interleaved) {
    const auto sides = static_cast<int>(ceil_div(length, kRunLength));
    return {.length = static_cast<int>(length),
            .pitch = interleaved ? 1 : kRunLength,
            .spacing = Divisor(interleaved ? sides : 1),
            .sides = sides};
}

/// Whether the rows of a tensor along axis 0 follow on from each other along axis 1.
bool follows_on(const Sweep& sweep, int tensor) {
    return sweep.axes[1].strides[tensor] == sweep.axes[0].length * sweep.axes[0].strides[tensor];
}

/// For runs along one axis of a tensor, where a step along axis 1 passes `rows` rows.
Access access_along(const Sweep& sweep, int tensor, int axis, int rows, const Figures& chip) {
    // As one stride that is no better aligned than any of the others.
    long_index_t others = 0;
    for (int i = 0; i < sweep.rank; ++i) {
        const long_index_t step = i == 1 ? rows : 1;
        if (i != axis && sweep.axes[i].length > step)
            others |= step * sweep.axes[i].strides[tensor];
    }
    const int bytes = element_bytes(sweep, tensor);
    return access_to(
        core::InputMatrix{sweep.data[tensor], others, sweep.axes[axis].strides[tensor]}, bytes,
        kRunLength * bytes, chip);
}

/// How many rows each line should join. Where y is packed but its rows are no whole number of runs,
/// 8 of them together are. The tensors that are not packed alike are then gathered.
int rows_to_join(const Sweep& sweep, const Figures& chip) {
    const long_index_t length = sweep.axes[0].length;
    if (length % kRunLength == 0 || !follows_on(sweep, Map::kY) ||
        (has_transposed_input(sweep) && length > kMostGatheredRows)) {
        return 1;
    }
    // Longer lines leave fewer of them for a thread's eight.
    const long_index_t most = std::min(kLineLength / length, sweep.axes[1].length / kRunLength);
    const auto rows = static_cast<int>(std::max<long_index_t>(most / kRunLength, 1) * kRunLength);
    const bool helps =
        rows <= sweep.axes[1].length && access_along(sweep, Map::kY, 0, rows, chip) == Access::Wide;
    return helps ? rows : 1;
}

/// How many of a wave's patches should lie side by side in y when it transposes. The more do, the
/// fewer lie so in x. On an H100, wide stores do best with 64 bytes in a row.
int transposing_strip(const Sweep& sweep, bool scatters) {
    if (scatters) return 32;
    return element_bytes(sweep, Map::kY) == 1 ? 8 : 4;
}

/// All but its places in the lists. `scatters` says that y cannot be written in wide runs.
PatchJob job_of(const Sweep& sweep, int rows, bool scatters) {
    const bool is_square =
        rows == 1 && has_transposed_input(sweep) && sweep.axes[1].length > kShortLength;
    // No cache gathers narrow stores, so a wave's must be neighbours.
    const PatchAxis along = cut(sweep.axes[0].length * rows, scatters);
    const PatchAxis across = cut(sweep.axes[1].length / rows, !is_square);
    const int strip_width =
        is_square ? std::min(along.sides, transposing_strip(sweep, scatters)) : along.sides;
    const int strips = ceil_div(along.sides, strip_width);
    const auto planes = static_cast<int>(elements_of(sweep) / along.length / across.length);
    return {.through = sweep.through,
            .negated = sweep.negated,
            .converts = sweep.converts(),
            .transposes = is_square && is_transposed(sweep, Map::kX),
            .patches = strip_width * across.sides * strips * planes,
            .along = along,
            .across = across,
            .row_length = Divisor(static_cast<int>(sweep.axes[0].length)),
            .strip_width = Divisor(strip_width),
            .strip_length = Divisor(across.sides),
            .strips = Divisor(strips),
            .first_tensor = 0,
            .tensor_count = tensor_count(sweep),
            .first_axis = 0,
            .outer_rank = sweep.rank - 2};
}

}  // namespace

void PatchQueue::add(const Sweep& sweep) {
    if (const std::optional axis = oversized_axis(sweep)) {
        const long_index_t length = sweep.axes[*axis].length;
        // A power of two keeps the second part as well aligned as it can be.
        const auto middle = static_cast<long_index_t>(std::bit_floor<std::uint64_t>(length - 1));
        add(part_of(sweep, *axis, 0, middle));
        add(part_of(sweep, *axis, middle, length - middle));
        return;
    }

    const long_index_t columns = sweep.axes[0].length;
    const long_index_t rows = sweep.axes[1].length;
    if (rows == 1 && columns > kLineLength) {
        // With one line, each thread would have only one load in flight.
        Sweep folded = part_of(sweep, 0, 0, kLineLength);
        folded.axes[1].length = columns / kLineLength;
        std::ranges::transform(sweep.axes[0].strides, folded.axes[1].strides,
                               [](long_index_t stride) { return kLineLength * stride; });
        add_job(folded);
        if (const long_index_t rest = columns % kLineLength; rest > 0) {
            add_job(part_of(sweep, 0, columns - rest, rest));
        }
        return;
    }

    const int joined = rows_to_join(sweep, figures_of(launch_.device));
    const long_index_t rest = rows % joined;
    add_job(part_of(sweep, 1, 0, rows - rest), joined);
    if (rest > 0) add_job(part_of(sweep, 1, rows - rest, rest), static_cast<int>(rest));
}

void PatchQueue::add_job(const Sweep& sweep, int rows) {
    const Figures& chip = figures_of(launch_.device);
    const bool scatters = access_along(sweep, Map::kY, 0, rows, chip) != Access::Wide;
    PatchJob job = job_of(sweep, rows, scatters);
    if (waiting_.count == PatchJobs::kMaxJobs ||
        used_.tensors + job.tensor_count > PatchJobs::kMaxTensors ||
        used_.axes + job.outer_rank > Map::kMaxRank) {
        flush();
    }

    const std::span outer_axes = axes_of(sweep).subspan(2);
    job.first_axis = used_.axes;
    for (const Map::Axis& axis : outer_axes) {
        waiting_.outer_lengths[used_.axes++] = Divisor(static_cast<int>(axis.length));
    }
    job.first_tensor = used_.tensors;
    for (int tensor = 0; tensor < job.tensor_count; ++tensor) {
        const auto stride = [&](const Map::Axis& axis) {
            return static_cast<std::uint32_t>(axis.strides[tensor]);
        };
        const bool is_turned = job.transposes && tensor == Map::kX;
        waiting_.tensors[used_.tensors++] = {
            .data = sweep.data[tensor],
            .along_stride = stride(sweep.axes[0]),
            .across_stride = stride(sweep.axes[1]) * rows,
            .row_stride = stride(sweep.axes[1]),
            .wraps = rows > 1 && !follows_on(sweep, tensor),
            .type = sweep.types.tensors[tensor],
            .access = scatters && !is_turned
                          ? Access::Elements
                          : access_along(sweep, tensor, is_turned ? 1 : 0, rows, chip),
            .first_stride = static_cast<std::uint8_t>(used_.strides)};
        for (const Map::Axis& axis : outer_axes)
            waiting_.outer_strides[used_.strides++] = stride(axis);
    }

    const int index = waiting_.count++;
    waiting_.steps = sweep.steps;
    waiting_.early_blocks = 8 * launch_.device.compute_units;
    waiting_.jobs[index] = job;
    waiting_.first_blocks[index + 1] =
        waiting_.first_blocks[index] + ceil_div(job.patches, kPatchThreads);
}

void PatchQueue::flush() {
    if (waiting_.count > 0) enqueue_(waiting_, launch_);
    waiting_.count = 0;
    used_ = {};
}

}  // namespace ck::gpu
