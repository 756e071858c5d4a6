// The host's part of a portable matmul: how its tensors can be accessed, and what a tile costs.
#pragma once

#include "core/matmul.hpp"
#include "gpu/access.hpp"
#include "gpu/tile.hpp"

namespace ck::gpu {

/// A, or the transpose of B: a matrix of `rows` x k.
struct Operand {
    core::InputMatrix matrix;
    long_index_t rows;
    long_index_t k;
    bool transposed;  ///< Runs are taken across the rows, where elements lie closer than along k.
    bool wide;        ///< A whole run is one load.
};

/// The f32 sums of each split of k, in the workspace: `splits` x m x `pitch`.
struct PartialSums {
    float* data;
    long_index_t m;
    long_index_t pitch;
    int splits;

    CK_INLINE float* at(long_index_t split, long_index_t row, long_index_t column) const {
        return data + (split * m + row) * pitch + column;
    }
};

Operand a_operand(const core::Matmul& problem, const Figures& chip);
Operand b_operand(const core::Matmul& problem, const Figures& chip);
PartialSums partial_sums(const core::Matmul& problem, int splits, std::byte* workspace);

/// The plan's variant is the number of splits of k.
core::Plan plan_matmul(const core::Matmul& problem, const Tile& tile,
                       const runtime::Device& device);

}  // namespace ck::gpu
