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
    unsigned count = 1;
    if (shape.all_resident) {
        attributes.at(count).id = cudaLaunchAttributeCooperative;
        attributes.at(count++).val.cooperative = 1;
    }
    if (cluster.x * cluster.y * cluster.z > 1) {
        attributes.at(count).id = cudaLaunchAttributeClusterDimension;
        attributes.at(count++).val.clusterDim = {cluster.x, cluster.y, cluster.z};
    }
    return {
        .gridDim = {shape.clusters * cluster.x, cluster.y, cluster.z},
        .blockDim = shape.threads,
        .dynamicSmemBytes = static_cast<std::size_t>(shape.shared_bytes),
        .stream = stream,
        .attrs = attributes.data(),
        .numAttrs = count,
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
