// The host's part of `finish_alike.hpp`.
#pragma once

#include "gpu/epilogue/output.hpp"

namespace ck::gpu {

/// Whether `finish_alike` can stand in for `finish`, with the type of the factors.
inline bool has_alike_outputs(const core::Matmul& problem, const Output& output) {
    return core::all_are(problem.types, problem.types.a) && problem.n % kRunLength == 0 &&
           core::step_set_of(problem.epilogue) == core::StepSet::Basic &&
           output.e_access == Access::Wide &&
           std::all_of(output.d_access, output.d_access + problem.types.d_count,
                       [](Access access) { return access == Access::Wide; });
}

}  // namespace ck::gpu
