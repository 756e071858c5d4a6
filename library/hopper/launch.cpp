#include "hopper/launch.hpp"

#include "hopper/tile.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

using Attributes = std::array<cudaLaunchAttribute, 3>;

cudaLaunchConfig_t configure(const void* kernel, const LaunchShape& shape, cudaStream_t stream,
                             Attributes& attributes) {
    if (shape.shared_bytes > 0) {  // Each time: it belongs to a context, which a client may reset.
        runtime::check_cuda(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes),
            "asking for shared memory");
    }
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
    const cudaLaunchConfig_t config = configure(kernel, shape, stream, attributes);
    void* arguments[] = {const_cast<void*>(argument)};
    runtime::check_cuda(cudaLaunchKernelExC(&config, kernel, arguments), "launching a kernel");
}

core::Fault cannot_multiply(long_index_t depth, const runtime::Device& device) {
    if (device.architecture != "sm_90") {
        return Refusal{
            concat("wgmma needs an sm_90 device, but this one is ", device.architecture)};
    }
    if (depth == 0) return Refusal{"K is 0, which leaves wgmma nothing to multiply"};
    return {};
}

int resident_clusters(const void* kernel, const LaunchShape& shape) {
    Attributes attributes{};
    const cudaLaunchConfig_t config = configure(kernel, shape, nullptr, attributes);
    int clusters = 0;
    runtime::check_cuda(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config),
                        "counting clusters");
    return clusters;
}

}  // namespace ck::hopper
