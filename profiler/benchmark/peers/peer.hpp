// Another library that runs the same ops.
#pragma once

#include "benchmark/timing/candidate.hpp"
#include "benchmark/workload_list.hpp"

namespace ck::profiler {

class Peer {
  public:
    virtual ~Peer() = default;

    /// Its name in `--peers` and in the table.
    virtual std::string name() const = 0;
    /// Its version, and how it runs the ops.
    virtual std::string description() = 0;
    /// Its ways to run `problem`, of which the fastest counts. None if it offers none.
    virtual Candidates candidates(const Workload& workload, const Problem& problem,
                                  const std::shared_ptr<Arena>& arena) = 0;
};

using Peers = std::vector<std::unique_ptr<Peer>>;

/// The name of PyTorch without its compiler, to which the table has a ratio of its own.
inline constexpr const char* kEager = "eager";

std::unique_ptr<Peer> make_cublaslt_peer();
std::unique_ptr<Peer> make_onednn_peer();
/// It pays in each call for reordering a convolution's weights, as the library does.
std::unique_ptr<Peer> make_reordering_onednn_peer();

}  // namespace ck::profiler
