// Each back end has one kernel that runs any map. The copies around a matmul are maps too.
#pragma once

#include "core/map/map.hpp"

namespace ck::core {

/// A map in order, with what a `Copy` may do to x besides.
struct Sweep : Map {
    /// x is rounded to this first, unless it is `Other`.
    ElementType through = ElementType::Other;
    bool negated = false;
    /// See `Copy`.
    bool has_padding = false;

    /// Whether it does more than move bits.
    bool converts() const { return !only_moves(*this) || through != ElementType::Other || negated; }
};

/// Enqueues sweeps that have the same steps and do not depend on each other, so that they may share
/// a launch. Each back end implements it.
void launch_sweeps(std::span<const Sweep> sweeps, const Launch& launch);

/// Enqueues a map that is in order, on whichever kernel should be fastest.
void launch_pass(const Map& map, const Launch& launch);

/// The kernel that takes every map, by `launch_sweeps`.
std::shared_ptr<const Kernel<Map>> sweeping_kernel(std::string name);

}  // namespace ck::core
