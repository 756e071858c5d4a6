// Passes over memory, which run before or after a matmul. Each back end implements these functions.
// They enqueue their work as `Kernel::launch` does, and need no workspace.
#pragma once

#include <span>

#include "ck/core/matmul_family.hpp"
#include "core/kernel.hpp"

namespace ck::core {

/// Copies a tensor to another order, and perhaps to another type, as `round_to` would.
struct Copy {
    static constexpr int kMaxRank = 24;

    struct Axis {
        long_index_t length;
        long_index_t from_stride;
        long_index_t to_stride;
    };

    const void* from;
    void* to;
    ElementType from_type;
    /// Values are rounded to this on their way, unless it is `Other`. It is not i32.
    ElementType through = ElementType::Other;
    ElementType to_type;
    /// Every value changes its sign. Neither type is then an integer.
    bool negated = false;
    /// Whether the contiguous lines of `to` are padded, each up to the next and the last alike, to
    /// a multiple of 16 bytes, and that padding may be overwritten.
    bool has_padding = false;
    int rank;
    /// In any order. No length is 0 and no stride negative.
    Axis axes[kMaxRank];
};

/// The copies do not depend on each other, so they may share a launch. They run as maps.
void launch_copies(std::span<const Copy> copies, const Launch& launch);

/// How long a pass takes to read and write this many bytes, with its launch.
double pass_microseconds(double bytes, const runtime::Device& device);

}  // namespace ck::core
