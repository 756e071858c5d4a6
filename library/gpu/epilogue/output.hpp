// What a kernel is told of E and the Ds. `finish.hpp` holds the device's part.
#pragma once

#include "core/matmul/problem.hpp"
#include "gpu/access.hpp"

namespace ck::gpu {

/// What becomes of the sums. The groups of a grouped matmul share one.
struct Recipe {
    core::Epilogue epilogue;
    int integer_steps;
    core::ElementType e;
    core::ElementType ds[core::kMaxOperands];
};

/// Where they go. Each group has its own.
struct Output {
    index_t m;
    index_t n;
    Access e_access;
    Access d_access[core::kMaxOperands];
    core::OutputMatrix e;
    core::InputMatrix ds[core::kMaxOperands];
};

/// `problem` has been simplified, and has plain outputs.
Recipe recipe_of(const core::Matmul& problem);
Output output_of(const core::Matmul& problem, const runtime::Device& device);

}  // namespace ck::gpu
