#include "gpu/passes/copy_jobs.hpp"

#include <optional>

namespace ck::gpu {
namespace {

using core::Copy;

/// Bounds a job's elements and the offsets in its plane, with room for the padding of patches.
constexpr long_index_t kMaxExtent = 1 << 29;
/// The length of the lines into which a copy of one axis is folded.
constexpr long_index_t kFoldLength = 2048;

/// The part of `copy` with `length` indices from `first` along an axis.
Copy part_of(Copy copy, int axis, long_index_t first, long_index_t length) {
    copy.from = static_cast<const std::byte*>(copy.from) +
                first * copy.axes[axis].from_stride * facts_of(copy.from_type).bytes;
    copy.to = static_cast<std::byte*>(copy.to) +
              first * copy.axes[axis].to_stride * facts_of(copy.to_type).bytes;
    copy.axes[axis].length = length;
    return copy;
}

/// The axis to halve, if `copy` is too large for one job.
std::optional<int> oversized_axis(const Copy& copy) {
    for (const int axis : {0, 1}) {
        const auto [length, from_stride, to_stride] = copy.axes[axis];
        if ((length - 1) * std::max(from_stride, to_stride) > kMaxExtent) return axis;
    }
    const std::span axes(copy.axes, copy.rank);
    if (core::elements_of(copy) <= kMaxExtent) return std::nullopt;
    return std::ranges::max_element(axes, {}, &Copy::Axis::length) - axes.begin();
}

/// `interleaved` gives neighbouring indices to neighbouring threads, and not to one.
PatchAxis cut(const Copy::Axis& axis, bool interleaved) {
    const auto sides = static_cast<int>(ceil_div(axis.length, kRunLength));
    return {.length = static_cast<int>(axis.length),
            .pitch = interleaved ? 1 : kRunLength,
            .spacing = Divisor(interleaved ? sides : 1),
            .sides = sides,
            .from_stride = static_cast<int>(axis.from_stride),
            .to_stride = static_cast<int>(axis.to_stride)};
}

/// For runs along one axis of the source or of the destination.
Access access_along(const Copy& copy, int axis, long_index_t Copy::Axis::* stride, const void* data,
                    core::ElementType type, const Figures& chip) {
    // As one stride that is no better aligned than any of the others.
    long_index_t others = 0;
    for (int i = 0; i < copy.rank; ++i) others |= i == axis ? 0 : copy.axes[i].*stride;
    const int bytes = facts_of(type).bytes;
    return access_to(core::InputMatrix{data, others, copy.axes[axis].*stride}, bytes,
                     kRunLength * bytes, chip);
}

/// How many of a wave's patches should lie side by side in the destination when it transposes. The
/// more do, the fewer lie so in the source. On an H100, wide stores do best with 64 bytes in a row.
int transposing_strip(const Copy& copy, bool scatters) {
    if (scatters) return 32;
    return facts_of(copy.to_type).bytes == 1 ? 8 : 4;
}

CopyJob job_of(const Copy& copy, int first_axis, const Figures& chip) {
    const bool transposes = core::transposes(copy);
    const Access from_access = access_along(copy, transposes ? 1 : 0, &Copy::Axis::from_stride,
                                            copy.from, copy.from_type, chip);
    const Access to_access =
        access_along(copy, 0, &Copy::Axis::to_stride, copy.to, copy.to_type, chip);
    // No cache gathers narrow stores, so a wave's must be neighbours.
    const bool scatters = to_access != Access::Wide;
    const PatchAxis along = cut(copy.axes[0], scatters);
    const PatchAxis across = cut(copy.axes[1], !transposes);
    const int strip_width =
        transposes ? std::min(along.sides, transposing_strip(copy, scatters)) : along.sides;
    const int strips = ceil_div(along.sides, strip_width);
    const auto planes = static_cast<int>(core::elements_of(copy) / along.length / across.length);
    return {.from = copy.from,
            .to = copy.to,
            .from_type = copy.from_type,
            .through = copy.through,
            .to_type = copy.to_type,
            .negated = copy.negated,
            .converts = core::converts(copy),
            .transposes = transposes,
            .from_access = scatters && !transposes ? Access::Elements : from_access,
            .to_access = scatters ? Access::Elements : Access::Wide,
            .patches = strip_width * across.sides * strips * planes,
            .along = along,
            .across = across,
            .strip_width = Divisor(strip_width),
            .strip_length = Divisor(across.sides),
            .strips = Divisor(strips),
            .first_axis = first_axis,
            .end_axis = first_axis + copy.rank - 2};
}

}  // namespace

void CopyQueue::add(const Copy& unordered) {
    const Copy copy = core::simplify(unordered);
    if (const std::optional axis = oversized_axis(copy)) {
        const long_index_t length = copy.axes[*axis].length;
        // A power of two keeps the second part as well aligned as it can be.
        const auto middle = static_cast<long_index_t>(std::bit_floor<std::uint64_t>(length - 1));
        add(part_of(copy, *axis, 0, middle));
        add(part_of(copy, *axis, middle, length - middle));
        return;
    }

    const auto [length, from_stride, to_stride] = copy.axes[0];
    if (copy.axes[1].length > 1 || length <= kFoldLength) return add_job(copy);
    // With one line, each thread would have only one load in flight.
    Copy folded = part_of(copy, 0, 0, kFoldLength);
    folded.axes[1] = {length / kFoldLength, kFoldLength * from_stride, kFoldLength * to_stride};
    add_job(folded);
    if (const long_index_t rest = length % kFoldLength; rest > 0) {
        add_job(part_of(copy, 0, length - rest, rest));
    }
}

void CopyQueue::add_job(const Copy& copy) {
    const auto used_axes = [&] {
        return waiting_.count > 0 ? waiting_.jobs[waiting_.count - 1].end_axis : 0;
    };
    if (waiting_.count == CopyJobs::kMaxJobs || used_axes() + copy.rank - 2 > Copy::kMaxRank) {
        flush();
    }
    const CopyJob job = job_of(copy, used_axes(), figures_of(launch_.device));
    std::transform(copy.axes + 2, copy.axes + copy.rank, waiting_.axes + job.first_axis,
                   [](const Copy::Axis& axis) {
                       return OuterAxis{Divisor(static_cast<int>(axis.length)), axis.from_stride,
                                        axis.to_stride};
                   });
    const int index = waiting_.count++;
    waiting_.jobs[index] = job;
    waiting_.first_blocks[index + 1] =
        waiting_.first_blocks[index] + ceil_div(job.patches, kCopyThreads);
}

void CopyQueue::flush() {
    if (waiting_.count > 0) enqueue_(waiting_, launch_);
    waiting_.count = 0;
}

}  // namespace ck::gpu
