// oneDNN's primitives for the ops over the rows or columns of an f32 matrix.
#pragma once

#include "problem/problem.hpp"

namespace ck::profiler {

bool is_onednn_row_op(const std::string& op);
std::function<void(const Pointers&)> onednn_row_op(const std::string& op, const Problem& problem);

}  // namespace ck::profiler
