// Random workloads over every op, type and layout.
#pragma once

#include "benchmark/draw/dice.hpp"
#include "benchmark/workload_list.hpp"

namespace ck::profiler {

/// Each family has a fixed share of the rows. Every second row of a family has the sizes of a
/// model, and the others have arbitrary ones.
std::vector<Workload> draw_every_op(std::size_t count, Dice& dice);

/// M, N and K of a transformer's layer, on any number of tokens.
std::vector<int> model_shape(Dice& dice);

}  // namespace ck::profiler
