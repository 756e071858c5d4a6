// What the host tells a portable matmul kernel.
#pragma once

#include "gpu/output.hpp"
#include "gpu/tile.hpp"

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

/// The sums of each split of k, in the workspace: a `layers` x m x `pitch` array, with a layer for
/// each split of each place in the batch.
struct PartialSums {
    void* data;  ///< Null unless k is split.
    index_t m;
    std::uint32_t pitch;

    template <class Element>
    CK_INLINE Element* at(long_index_t layer, long_index_t row, long_index_t column) const {
        return static_cast<Element*>(data) + (layer * m + row) * pitch + column;
    }
};

struct MatmulArguments {
    /// A table in device memory, in order of their first blocks. If it is empty, `job` is the one.
    const Job* groups;
    int group_count;
    Job job;
    PartialSums partials;
    Recipe recipe;
};

Operand a_operand(const core::Matmul& problem, const Figures& chip);
Operand b_operand(const core::Matmul& problem, const Figures& chip);
PartialSums partial_sums(const core::Matmul& problem, std::byte* workspace);
Job job_of(const core::Matmul& problem, const Tile& tile, int splits,
           const runtime::Device& device);

/// Adds the partial sums in a fixed order, and finishes them.
void launch_sum_of_splits(const MatmulArguments& arguments, core::ElementType sum_type,
                          const core::Launch& launch);

}  // namespace ck::gpu
