// The host's part of copies.hpp.
#include "gpu/map/copies.hpp"

namespace ck::gpu {
namespace {

using core::Map;
using core::Sweep;

CopyForm form_of(const Sweep& sweep) { return {element_bytes(sweep, Map::kX), sweep.converts()}; }

int chunk_length_of(const Sweep& sweep) { return kChunkBytes / element_bytes(sweep, Map::kY); }

/// A sector that is written in part must first be read from memory.
long_index_t length_with_padding(const Sweep& sweep) {
    const long_index_t length = sweep.axes[0].length;
    if (!sweep.has_padding) return length;
    const int chunk = chunk_length_of(sweep);
    long_index_t padded = round_up(length, sweep.axes[1].length > 1 ? 2 * chunk : chunk);
    for (const Map::Axis& axis : axes_of(sweep).subspan(1)) {
        if (axis.length > 1) padded = std::min(padded, axis.strides[Map::kY]);
    }
    return padded;
}

CopyJob job_of(const Sweep& sweep) {
    const Map::Axis& along = sweep.axes[0];
    const int chunk = chunk_length_of(sweep);
    const auto y_row_length = static_cast<int>(length_with_padding(sweep));
    const int most_lead = has_aligned_lines(sweep, Map::kY, 0) ? 0 : chunk - 1;
    const auto in_row = static_cast<int>(
        std::min<long_index_t>(ceil_div(y_row_length + most_lead, chunk), along.length));
    const bool is_turned = is_transposed(sweep, Map::kX);
    return {.x = sweep.data[Map::kX],
            .y = sweep.data[Map::kY],
            .x_span = along.strides[Map::kX] == 1 ? core::span_of<long_index_t>(sweep, Map::kX) : 0,
            .x_column_stride = static_cast<std::uint32_t>(along.strides[Map::kX]),
            .row_length = static_cast<int>(along.length),
            .y_row_length = y_row_length,
            .chunks = static_cast<int>(elements_of(sweep) / along.length * in_row),
            .near_rows = Divisor(is_turned ? static_cast<int>(sweep.axes[1].length) : 1),
            .chunks_in_row = Divisor(in_row),
            .rows = OuterAxes(sweep, 1),
            .x_strides = OuterAxes::strides_of(sweep, 1, Map::kX),
            .y_strides = OuterAxes::strides_of(sweep, 1, Map::kY),
            .x_type = sweep.types.tensors[Map::kX],
            .through = sweep.through,
            .y_type = sweep.types.tensors[Map::kY],
            .negated = sweep.negated};
}

void launch_form(std::span<const Sweep* const> copies, CopyForm form, const core::Launch& launch) {
    CopyJobs jobs{};
    jobs.early_blocks = 6 * launch.device.compute_units;
    int count = 0;
    const auto flush = [&] {
        std::fill(jobs.first_blocks + count, std::end(jobs.first_blocks), jobs.blocks);
        launch_copy_jobs(jobs, form, launch);
        jobs.blocks = count = 0;
    };
    for (const Sweep* sweep : copies) {
        if (form_of(*sweep) != form) continue;
        if (count == CopyJobs::kMaxJobs) flush();
        jobs.first_blocks[count] = jobs.blocks;
        const CopyJob& job = jobs.jobs[count++] = job_of(*sweep);
        jobs.blocks += ceil_div(job.chunks, kCopyThreads * kCopyChunks);
    }
    flush();
}

/// Whether this kernel takes the sweep, and should be the fastest.
bool is_row_copy(const Sweep& sweep) {
    using enum core::ElementType;
    /// Beyond this, tiles and patches transpose faster.
    constexpr long_index_t kMostGathered = 1 << 18;
    const core::ElementType y = sweep.types.tensors[Map::kY];
    const bool has_code = sweep.converts() ? (y == F16 || y == BF16) && !needs_f64(sweep)
                                           : element_bytes(sweep, Map::kY) <= 4;
    const Map::Axis& along = sweep.axes[0];
    if (!has_code || sweep.steps.count > 0 || along.strides[Map::kY] != 1 ||
        !OuterAxes::can_count(sweep, 1)) {
        return false;
    }
    // Short rows would leave most stores partial, unless they are padded.
    const bool fills_chunks = sweep.has_padding || has_whole_chunks(sweep, Map::kY, 0) ||
                              along.length >= 2 * long_index_t{chunk_length_of(sweep)};
    return fills_chunks && (along.strides[Map::kX] == 1 || elements_of(sweep) <= kMostGathered);
}

}  // namespace

std::vector<Sweep> launch_row_copies(std::span<const Sweep> sweeps, const core::Launch& launch) {
    std::vector<const Sweep*> copies;
    std::vector<Sweep> others;
    for (const Sweep& sweep : sweeps)
        is_row_copy(sweep) ? copies.push_back(&sweep) : others.push_back(sweep);
    while (!copies.empty()) {
        const CopyForm form = form_of(*copies.front());
        launch_form(copies, form, launch);
        std::erase_if(copies, [&](const Sweep* sweep) { return form_of(*sweep) == form; });
    }
    return others;
}

}  // namespace ck::gpu
