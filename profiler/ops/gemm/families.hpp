#pragma once

#include "ops/gemm/gemm.hpp"

namespace ck::profiler {

std::vector<GemmOp> plain_gemms();
std::vector<GemmOp> fused_gemms();
std::vector<GemmOp> batched_gemms();
std::vector<GemmOp> grouped_gemms();
std::vector<GemmOp> row_wise_gemms();
std::vector<GemmOp> contractions();

}  // namespace ck::profiler
