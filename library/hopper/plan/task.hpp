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

/// Of one of a task's matmuls, as the tiles cover it.
struct Size {
    long_index_t m;
    long_index_t n;
    long_index_t k_steps;
    long_index_t count;
};

/// What a convolution's matmul does not tell.
struct Implicit {
    Size size;  ///< Its steps are the mean of its phases.
    std::array<bool, 2> k_major;
    std::array<double, 2> factor_bytes;
    /// This many taps read one load, which is longer by `halo` rows.
    int shared_taps;
    int halo;
    /// Not for phases, which have no common count of steps and lose up to 25% if they share loads.
    /// Nor for a weight gradient, which gains 1% on an H100.
    bool takes_clusters;
    /// Of a step: a half or a quarter of `kStepBytes` if that holds all the channels.
    int depth_bytes;
    /// If there are several, the results are sums, which a second kernel adds.
    int parts = 1;
};

/// It refers to its problem.
struct Task {
    /// The groups, or else one matmul. A complex one has its two parts of E as a batch, and the
    /// real parts of A and B. A folded one has the inner indices, with the outer ones of M and N as
    /// its batch.
    Matmuls matmuls;
    NormalizationParams normalization{};
    RowSumsParams row_sums{};
    const void* imaginary[2]{};
    OuterDepth outer_depth{};
    std::optional<Implicit> implicit{};
};

// Each may use `room` for a matmul that the problem does not hold.
Result<Task> task_of(const core::Matmul& problem, core::Matmul& room);
Result<Task> task_of(const core::GroupedMatmul& problem, core::Matmul& room);
Result<Task> task_of(const core::ComplexMatmul& problem, core::Matmul& room);
Result<Task> task_of(const core::Contraction& problem, core::Matmul& room);

}  // namespace ck::hopper
