// What the host tells a portable matmul kernel.
#pragma once

#include "gpu/epilogue/output.hpp"
#include "gpu/epilogue/splits.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// A, or the transpose of B: a matrix of `rows` x k.
struct Operand {
    core::InputMatrix matrix;
    index_t rows;
    index_t k;
    bool transposed;  ///< Runs are taken across the rows, where elements lie closer than along k.
    Access access;
};

/// One matmul with its batch, or one group.
struct Job {
    long_index_t first_block;
    TileOrder order;
    int split_steps;
    Operand a;
    Operand b;
    Output output;
};

struct MatmulArguments {
    /// A table in device memory, in order of their first blocks. If it is empty, `job` is the one.
    const Job* groups;
    int group_count;
    Job job;
    PartialSums partials;
    Recipe recipe;
    bool can_finish_pairs;
};

/// Whether finish_pairs.hpp has the code for these types and steps.
bool can_finish_pairs(const core::Matmul& problem);

Operand a_operand(const core::Matmul& problem, const Figures& chip);
Operand b_operand(const core::Matmul& problem, const Figures& chip);
Job job_of(const core::Matmul& problem, const Tile& tile, int splits,
           const runtime::Device& device);

}  // namespace ck::gpu
