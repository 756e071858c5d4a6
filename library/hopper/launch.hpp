// Launching a kernel that may overlap its neighbours in the stream.
#pragma once

#include "core/limits.hpp"
#include "runtime/cuda/error.hpp"
#include "runtime/runtime.hpp"

namespace ck::hopper {

struct LaunchShape {
    unsigned clusters;
    int threads;
    int shared_bytes = 0;
    dim3 cluster = 1;
    /// Whether blocks wait for each other, so that they must all run at once.
    bool all_resident = false;
};

/// `kernel` takes one argument. It may start early, so it must call `wait_for_previous_kernel`
/// before it touches global memory, and in any case before it ends.
void launch_overlapped(const void* kernel, const void* argument, const LaunchShape& shape,
                       cudaStream_t stream);

/// Why no wgmma kernel can sum `depth` products on the device, if none can.
core::Fault cannot_multiply(long_index_t depth, const runtime::Device& device);

/// How many clusters of this shape the current device runs at once.
int resident_clusters(const void* kernel, const LaunchShape& shape);

}  // namespace ck::hopper
