#pragma once

#include "core/reduction/problem.hpp"

namespace ck::core {

/// For the pass that finishes another problem. It needs no workspace, and `problem` is valid.
void launch_pass(const Reduction& problem, const Launch& launch);

}  // namespace ck::core
