#include "hopper/launch.hpp"

#include "hopper/tile.hpp"

namespace ck::hopper {
namespace {

using Attributes = std::array<cudaLaunchAttribute, 3>;

cudaLaunchConfig_t configure(const LaunchShape& shape, cudaStream_t stream,
                             Attributes& attributes) {
    const dim3 cluster = shape.cluster;
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed = 1;
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = shape.all_resident ? 1 : 0;
    attributes[2].id = cudaLaunchAttributeClusterDimension;
    attributes[2].val.clusterDim = {cluster.x, cluster.y, cluster.z};
    return {
        .gridDim = {shape.clusters * cluster.x, cluster.y, cluster.z},
        .blockDim = shape.threads,
        .dynamicSmemBytes = static_cast<std::size_t>(shape.shared_bytes),
        .stream = stream,
        .attrs = attributes.data(),
        .numAttrs = cluster.x * cluster.y * cluster.z > 1 ? 3U : 2U,
    };
}

}  // namespace

void launch_overlapped(const void* kernel, const void* argument, const LaunchShape& shape,
                       cudaStream_t stream) {
    Attributes attributes{};
    const cudaLaunchConfig_t config = configure(shape, stream, attributes);
    void* arguments[] = {const_cast<void*>(argument)};
    runtime::check_cuda(cudaLaunchKernelExC(&config, kernel, arguments), "launching a kernel");
}

void allow_all_shared_memory(const void* kernel) {
    runtime::check_cuda(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes),
        "loading a kernel");
}

int resident_clusters(const void* kernel, const LaunchShape& shape) {
    Attributes attributes{};
    const cudaLaunchConfig_t config = configure(shape, nullptr, attributes);
    int clusters = 0;
    runtime::check_cuda(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config),
                        "counting clusters");
    return clusters;
}

}  // namespace ck::hopper
