#pragma once

#include <istream>
#include <optional>

#include "common/op.hpp"

namespace ck::profiler {

struct Workload {
    std::string group;  ///< The list's class.
    std::string name;   ///< The list's op, which may hold a type: `gemm_bf16`.
    const Op* op;
    Arguments arguments;
    std::optional<double> target;  ///< The speed-up wanted over the best peer.

    /// Such as `64x128x32`.
    std::string sizes() const;
    /// The sizes, followed by the layout unless that is the op's default.
    std::string shape() const;
};

/// Reads tab-separated columns under a header: class, op, shape, and optionally target and layout.
/// Throws at the first bad line, naming it as `source:number`.
std::vector<Workload> read_workloads(std::istream& list, const std::string& source);

}  // namespace ck::profiler
