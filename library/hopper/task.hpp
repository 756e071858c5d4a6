// Each kind of problem, as the matmuls that the Hopper kernel computes for it.
#pragma once

#include <span>

#include "hopper/params.hpp"

namespace ck::hopper {

using Matmuls = std::span<const core::Matmul>;

/// The outer index of a folded K.
struct OuterDepth {
    long_index_t length = 1;
    long_index_t strides[2]{};  ///< In A, then in B.
};

/// It refers to its problem.
struct Task {
    /// The groups, or else one matmul. A complex one has its two parts of E as a batch, and the
    /// real parts of A and B. A folded one has the inner indices, with the outer ones of M and N as
    /// its batch.
    Matmuls matmuls;
    NormalizationParams normalization{};
    const void* imaginary[2]{};
    OuterDepth outer_depth{};
};

// Each may use `room` for a matmul that the problem does not hold.
Result<Task> task_of(const core::Matmul& problem, core::Matmul& room);
Result<Task> task_of(const core::GroupedMatmul& problem, core::Matmul& room);
Result<Task> task_of(const core::NormalizingMatmul& problem, core::Matmul& room);
Result<Task> task_of(const core::ComplexMatmul& problem, core::Matmul& room);
Result<Task> task_of(const core::Contraction& problem, core::Matmul& room);

}  // namespace ck::hopper
