// PyTorch: eager, compiled, or as a way to call cuDNN. All of these run a row in one helper
// process, which takes its turns when asked.
#pragma once

#include "benchmark/peers/peer.hpp"

namespace ck::profiler {

struct PyTorchOptions {
    std::string python = "python3";
    /// The path of pytorch_peer.py.
    std::string script{};
    /// How many of cuDNN's suggestions its search times. 0 means all.
    int cudnn_engines = 0;
};

/// A peer for each of `modes`, which are "cudnn", "eager" and "compile". Several helpers share out
/// `workloads` and compile them at once, so that this is over before anything is timed.
Peers make_pytorch_peers(const std::vector<std::string>& modes, const PyTorchOptions& options,
                         const std::vector<Workload>& workloads);

}  // namespace ck::profiler
