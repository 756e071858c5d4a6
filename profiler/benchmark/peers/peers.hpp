// The peers that this build has, by name.
#pragma once

#include "benchmark/peers/pytorch.hpp"

namespace ck::profiler {

/// Those that are linked, and then those that run in PyTorch.
std::vector<std::string> peer_names();
/// The first that is linked, or `none`.
std::string default_peer();
/// `names` are some of `peer_names()`, or `all`, or `none`.
Peers make_peers(const std::vector<std::string>& names, const PyTorchOptions& pytorch,
                 const std::vector<Workload>& workloads);

}  // namespace ck::profiler
