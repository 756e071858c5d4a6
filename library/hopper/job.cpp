#include "hopper/job.hpp"

#include "hopper/repack.hpp"

namespace ck::hopper {
namespace {

/// A and B with their columns along K.
std::array<View, 2> along_k(const core::Matmul& matmul) {
    const auto view = [&](const core::InputMatrix& matrix, long_index_t rows) {
        const core::BatchIndex batch{matrix.batch_stride.outer == 0 ? 1 : matmul.batch.outer,
                                     matrix.batch_stride.inner == 0 ? 1 : matmul.batch.inner};
        return View{matrix, rows, matmul.k, batch, matmul.types.a};
    };
    return {view(matmul.a, matmul.m), view(matmul.b.transposed(), matmul.n)};
}

/// If the factor must be repacked, it keeps its contiguous axis. But wgmma reads bytes only along
/// K.
bool should_be_k_major(const View& view) {
    if (view.element_bytes() == 1 || tma_can_address(view)) return true;
    if (tma_can_address(view.transposed())) return false;
    return view.matrix.column_stride == 1 || view.matrix.row_stride != 1;
}

}  // namespace

Job::Job(Matmuls all, Duty duty) : matmuls(all), epilogue(route_epilogue(all, duty)) {
    // The layouts are the kernel's, so the largest factors choose for all.
    std::array<long_index_t, 2> largest{};
    for (const core::Matmul& matmul : matmuls) {
        m = std::max(m, static_cast<int>(matmul.m));
        n = std::max(n, static_cast<int>(matmul.n));
        for (std::size_t index = 0; const View& view : along_k(matmul)) {
            if (view.rows * view.columns > largest[index]) {
                largest[index] = view.rows * view.columns;
                k_major[index] = should_be_k_major(view);
            }
            ++index;
        }
    }
    for (const core::Matmul& matmul : matmuls) {
        for (const View& view : factors_of(matmul)) {
            if (!tma_can_address(view)) repacked_bytes += hopper::repacked_bytes(view);
        }
    }
}

std::array<View, 2> Job::factors_of(const core::Matmul& matmul) const {
    const auto [a, b] = along_k(matmul);
    return {k_major[0] ? a : a.transposed(), k_major[1] ? b : b.transposed()};
}

}  // namespace ck::hopper
