// oneDNN's pooling of f32.
#pragma once

#include "problem/problem.hpp"

namespace ck::profiler {

bool is_onednn_pooling(const std::string& op);
std::function<void(const Pointers&)> onednn_pooling(const std::string& op, const Problem& problem);

}  // namespace ck::profiler
