#include "hopper/job.hpp"

#include "hopper/repack.hpp"

namespace ck::hopper {
namespace {

/// The columns of `view` run along K. If it must be repacked, it keeps its contiguous axis.
bool should_be_k_major(const View& view) {
    if (tma_can_address(view)) return true;
    if (tma_can_address(view.transposed())) return false;
    return view.matrix.column_stride == 1 || view.matrix.row_stride != 1;
}

template <class Element, class Pointer>
Rows<Element> rows_of(const core::Matrix<Pointer>& matrix, const core::Matmul& problem) {
    const long_index_t columns = problem.n;
    const bool contiguous = core::has_contiguous_rows(matrix, columns);
    const bool aligned = is_aligned(matrix.data, kVectorElements * kElementBytes) &&
                         matrix.row_stride % kVectorElements == 0 && columns % kVectorElements == 0;
    const Access if_contiguous = aligned ? Access::Aligned : Access::Shifted;
    return {
        .matrix = {static_cast<Element*>(matrix.data), matrix.row_stride, matrix.column_stride},
        .access = contiguous ? if_contiguous : Access::Strided,
        .overrunning_rows = static_cast<int>(
            matrix.row_stride == 0 ? problem.m : ceil_div(kVectorElements - 1, matrix.row_stride))};
}

EpilogueParams describe_epilogue(const core::Matmul& problem) {
    EpilogueParams epilogue{};
    epilogue.e = rows_of<Bits>(problem.e, problem);
    epilogue.bias_index = -1;
    Access slowest = epilogue.e.access;
    for (int d = 0; d < problem.types.d_count; ++d) {
        const auto rows = rows_of<const Bits>(problem.ds[d], problem);
        if (epilogue.bias_index < 0 && rows.matrix.row_stride == 0) {
            epilogue.bias = rows;
            epilogue.bias_index = d;
        } else {
            epilogue.matrices[epilogue.matrix_count++] = rows;
            slowest = std::max(slowest, rows.access);
        }
    }
    epilogue.steps = problem.epilogue;
    epilogue.route = Route::Interpreted;
    const auto line = lay_over_line(problem.epilogue, epilogue.bias_index);
    if (line && slowest != Access::Strided) {
        epilogue.line = *line;
        epilogue.route = slowest == Access::Aligned ? Route::AlignedLine : Route::ShiftedLine;
    }
    return epilogue;
}

}  // namespace

Job::Job(const core::Matmul& problem)
    : m(static_cast<int>(problem.m)),
      n(static_cast<int>(problem.n)),
      k_steps(static_cast<int>(ceil_div(problem.k, kStepK))),
      factors{View{problem.a, problem.m, problem.k},
              View{problem.b.transposed(), problem.n, problem.k}},
      k_major{should_be_k_major(factors[0]), should_be_k_major(factors[1])},
      epilogue(describe_epilogue(problem)) {
    for (std::size_t index = 0; index < factors.size(); ++index) {
        View& view = factors[index];
        if (!k_major[index]) view = view.transposed();
        if (!tma_can_address(view)) repacked_bytes += hopper::repacked_bytes(view);
    }
}

}  // namespace ck::hopper
