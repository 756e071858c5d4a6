#include "hopper/plan/job.hpp"

#include <bit>

#include "hopper/repack.hpp"

namespace ck::hopper {
namespace {

/// If the factor must be repacked, it keeps its contiguous axis. But wgmma reads bytes only along
/// K.
bool should_be_k_major(const View& view) {
    if (view.element_bytes() == 1 || tma_can_address(view)) return true;
    if (tma_can_address(view.transposed())) return false;
    return view.matrix.column_stride == 1 || view.matrix.row_stride != 1;
}

}  // namespace

Size size_of(const Task& task, const core::Matmul& matmul, const Tile& tile) {
    if (task.implicit) return task.implicit->size;
    const long_index_t steps = ceil_div(matmul.k, tile.step_k());
    if (tile.folds()) {
        return {round_up(matmul.m, Folds::kBox) * matmul.batch.outer,
                round_up(matmul.n, Folds::kBox) * matmul.batch.inner,
                steps * task.outer_depth.length, 1};
    }
    return {matmul.m, matmul.n, tile.duty == Duty::Complex ? 2 * steps : steps,
            count_of(matmul.batch)};
}

Job::Job(const Task& described, const Tile& tile)
    : task(described), duty(tile.duty), epilogue(route_epilogue(task.matmuls, tile)) {
    if (const std::optional<Implicit>& implicit = task.implicit) {
        m = static_cast<int>(implicit->size.m);
        n = static_cast<int>(implicit->size.n);
        k_major = implicit->k_major;
        shared_taps = implicit->shared_taps;
        halo = implicit->halo;
        depth_bytes = implicit->depth_bytes;
        return;
    }
    // The layouts are the kernel's, so the largest factors choose for all.
    std::array<long_index_t, 2> largest{};
    for (const core::Matmul& matmul : task.matmuls) {
        const Size size = size_of(task, matmul, tile);
        m = std::max(m, static_cast<int>(size.m));
        n = std::max(n, static_cast<int>(size.n));
        for (std::size_t index = 0; const View& view : along_k(matmul)) {
            if (view.rows * view.columns > largest[index]) {
                largest[index] = view.rows * view.columns;
                k_major[index] = should_be_k_major(view);
            }
            ++index;
        }
    }
    count_copies();
}

void Job::count_copies() {
    repacked_bytes = turned_bytes = 0;
    for (const core::Matmul& matmul : task.matmuls) {
        for (const View& view : factors_of(matmul)) {
            if (tma_can_address(view)) continue;
            repacked_bytes += hopper::repacked_bytes(view);
            if (is_turned(view) && view.element_bytes() == kElementBytes)
                turned_bytes += hopper::repacked_bytes(view);
        }
    }
}

std::optional<Job> Job::in_form(Form wanted, const Tile& tile) const {
    if (wanted == Form::AsItLies) return *this;
    // On an H100, turning 8 rows gained up to 13%, and turning 24 lost 16%.
    if (wanted == Form::TurnedA && (!has_cut_lines(tile) || m >= kChunkRows)) return {};
    std::optional<Job> job = wanted == Form::Skewed ? skewed(tile) : *this;
    if (!job) return {};
    if (wanted == Form::TurnedA) job->k_major[0] = true;
    job->form = wanted;
    job->count_copies();
    return job->repacked_bytes <= kMaxRepackedBytes ? job : std::nullopt;
}

std::optional<Job> Job::skewed(const Tile& tile) const {
    const core::Matmul& matmul = task.matmuls.front();
    if (!tile.is_movable() || epilogue.params.route <= Route::RaggedLine ||
        count_of(matmul.batch) > 1) {
        return {};
    }
    const auto step = static_cast<unsigned>(matmul.e.row_stride % kVectorElements);
    Skew found{.class_bits = 3 - std::countr_zero(step | kVectorElements),
               .first = static_cast<int>(reinterpret_cast<std::uintptr_t>(matmul.e.data) /
                                         kElementBytes % kVectorElements),
               .step = static_cast<int>(step)};
    if (found.classes() > 1 && m < kChunkRows * found.classes()) return {};
    if (m % found.classes() != 0) found.full_classes = m % found.classes();
    // The epilogue keeps a pitch in 32 bits.
    const auto is_wide = [&](const auto& matrix) {
        return matrix.row_stride > kMaxSize >> found.class_bits;
    };
    if (is_wide(matmul.e) || std::any_of(matmul.ds, matmul.ds + matmul.types.d_count, is_wide))
        return {};

    Job job = *this;
    job.epilogue = route_epilogue(task.matmuls, tile, true);
    if (job.epilogue.params.route != Route::RaggedLine) return {};
    job.skew = found;
    // TMA can start a box at any row, but only at some columns.
    job.k_major = {k_major[0] || found.classes() > 1, true};
    job.m = ceil_div(m, found.classes());
    job.n = n + kVectorElements - 1;
    return job;
}

Size Job::size(const core::Matmul& matmul, const Tile& tile) const {
    const Size whole = size_of(task, matmul, tile);
    return skew ? Size{m, n, whole.k_steps, skew->classes()} : whole;
}

std::array<View, 2> Job::along_k(const core::Matmul& matmul) const {
    const auto view = [&](int index, core::InputMatrix matrix, long_index_t rows) {
        core::BatchIndex& stride = matrix.batch_stride;
        core::BatchIndex batch{stride.outer == 0 ? 1 : matmul.batch.outer,
                               stride.inner == 0 ? 1 : matmul.batch.inner};
        if (duty == Duty::Folded) {
            batch = {index == 0 ? matmul.batch.outer : matmul.batch.inner, task.outer_depth.length};
            stride = {index == 0 ? stride.outer : stride.inner, task.outer_depth.strides[index]};
        }
        return View{matrix, rows, matmul.k, batch, matmul.types.a};
    };
    return {view(0, matmul.a, matmul.m), view(1, matmul.b.transposed(), matmul.n)};
}

std::array<View, 2> Job::factors_of(const core::Matmul& matmul) const {
    const auto [a, b] = along_k(matmul);
    return {k_major[0] ? a : a.transposed(), k_major[1] ? b : b.transposed()};
}

}  // namespace ck::hopper
