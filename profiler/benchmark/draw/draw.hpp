// Seeded random workloads, on which nothing has been tuned.
#pragma once

#include "benchmark/workload_list.hpp"

namespace ck::profiler {

/// `requests` are such as `all=150`, `gemm=200` and `conv=50`. A seed gives the same rows on every
/// GPU, and smaller ones on the CPU. Throws at a bad request.
std::vector<Workload> draw_workloads(const std::vector<std::string>& requests, std::uint32_t seed);

}  // namespace ck::profiler
