#pragma once

#include <istream>
#include <optional>

#include "ops/op.hpp"

namespace ck::profiler {

struct Workload {
    std::string group;  ///< The list's class.
    std::string name;   ///< The list's op, which may hold a type: `gemm_bf16`.
    const Op* op;
    Arguments arguments;
    std::optional<double> target;  ///< The speed-up wanted over the best peer.

    /// Such as `64x128x32`.
    std::string sizes() const;
    /// The sizes, followed by the layout and any other arguments that are not the op's defaults.
    std::string shape() const;
    /// Such as `ckProfiler gemm --type f16 ...`.
    std::string command() const { return "ckProfiler " + op->command_line(arguments); }
    Problem problem() const { return op->make_problem(arguments); }
};

/// From the cells of a line in a list. An empty `layout` is the op's default.
Workload make_workload(const std::string& group, const std::string& name, const std::string& shape,
                       const std::string& layout = {});

/// Reads tab-separated columns under a header: class, op, shape, and optionally target and layout.
/// Throws at the first bad line, naming it as `source:number`.
std::vector<Workload> read_workloads(std::istream& list, const std::string& source);

}  // namespace ck::profiler
