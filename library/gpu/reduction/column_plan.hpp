// How the column kernels see a problem, and share it out.
//
// x is some images of contiguous lines. A row of the reduction is a group of neighbouring columns
// in all lines of an image: one column for the sums of a matrix's columns, and a few for a
// groupnorm in NHWC. A slice is some whole groups. A block takes a part of a slice's lines, and its
// threads stand abreast across the slice, each with a few columns, and several lines deep.
#pragma once

#include "core/limits.hpp"
#include "core/reduction/problem.hpp"
#include "gpu/reduction/teams.hpp"

namespace ck::gpu {

inline constexpr int kColumnThreads = 256;
/// That a thread has in flight.
inline constexpr int kColumnValues = 32;
/// For the states of a slice's groups, from each block of its cluster.
inline constexpr int kInboxBytes = 8192;

constexpr int resident_column_blocks(bool maps_rows) { return maps_rows ? 3 : 4; }

/// Any of these may be missing, and then has length 1.
struct ColumnAxes {
    core::Reduction::Axis in_group;
    core::Reduction::Axis groups;
    core::Reduction::Axis lines;
    core::Reduction::Axis images;
};

struct ColumnShape {
    ColumnAxes axes;
    /// A thread's columns: a chunk of them, or one.
    int width;
    int slice_groups;
    int slices;
    /// The blocks that share a slice: a cluster, unless the work is split into stages.
    int parts;
    double microseconds;

    int slice_columns() const { return slice_groups * static_cast<int>(axes.in_group.length); }
    int abreast() const { return slice_columns() / width; }
    int deep() const { return kColumnThreads / abreast(); }
    long_index_t blocks() const { return axes.images.length * slices * parts; }
};

struct ColumnFacts {
    bool is_split;
    int state_bytes;
    int most_cluster_blocks;
};

Result<ColumnShape> column_shape(const core::Reduction& problem, const ColumnFacts& facts,
                                 const runtime::Device& device);

}  // namespace ck::gpu
