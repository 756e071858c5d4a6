#include "gpu/matmul/job.hpp"

namespace ck::gpu {
namespace {

Operand operand_of(const core::InputMatrix& matrix, core::ElementType type, long_index_t rows,
                   long_index_t k, const Figures& chip) {
    const bool transposed = matrix.row_stride != 0 &&
                            (matrix.column_stride == 0 || matrix.row_stride < matrix.column_stride);
    return {.matrix = matrix,
            .rows = static_cast<index_t>(rows),
            .k = static_cast<index_t>(k),
            .transposed = transposed,
            .access = access_to(transposed ? matrix.transposed() : matrix,
                                core::facts_of(type).bytes, 16, chip)};
}

}  // namespace

bool can_finish_pairs(const core::Matmul& problem) {
    const core::StepKind last = problem.types.a == core::ElementType::F64
                                    ? core::StepKind::Clamp
                                    : core::StepKind::SigmoidGate;
    return core::all_are(problem.types, problem.types.a) &&
           std::all_of(problem.epilogue.steps, problem.epilogue.steps + problem.epilogue.count,
                       [&](const core::Step& step) { return step.kind <= last; });
}

Operand a_operand(const core::Matmul& problem, const Figures& chip) {
    return operand_of(problem.a, problem.types.a, problem.m, problem.k, chip);
}

Operand b_operand(const core::Matmul& problem, const Figures& chip) {
    return operand_of(problem.b.transposed(), problem.types.b, problem.n, problem.k, chip);
}

Job job_of(const core::Matmul& problem, const Tile& tile, int splits,
           const runtime::Device& device) {
    const Figures& chip = figures_of(device);
    return {.first_block = 0,
            .order = TileOrder({.tiles_m = static_cast<int>(ceil_div(problem.m, tile.m)),
                                .tiles_n = static_cast<int>(ceil_div(problem.n, tile.n)),
                                .splits = splits,
                                .batch = problem.batch,
                                .chiplets = chip.chiplets}),
            .split_steps = static_cast<int>(ceil_div(problem.k, splits * tile.k)),
            .a = a_operand(problem, chip),
            .b = b_operand(problem, chip),
            .output = output_of(problem, device)};
}

}  // namespace ck::gpu
