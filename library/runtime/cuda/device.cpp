// NVIDIA devices and their scratch memory.
#include <sstream>

#include "runtime/cuda/error.hpp"
#include "runtime/runtime.hpp"
#include "runtime/text.hpp"

namespace ck::runtime {
namespace {

int attribute(cudaDeviceAttr name, int ordinal) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, name, ordinal), "reading a device attribute");
    return value;
}

/// Code for sm_XY runs on sm_XZ where Z >= Y.
bool is_built_for(int major, int minor) {
    std::istringstream targets(CK_GPU_TARGETS);
    for (std::string target; std::getline(targets, target, ';');) {
        const int version = std::stoi(target.substr(target.find('_') + 1));
        if (version / 10 == major && version % 10 <= minor) return true;
    }
    return false;
}

Result<Device> describe(int ordinal) {
    const int major = attribute(cudaDevAttrComputeCapabilityMajor, ordinal);
    const int minor = attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
    const std::string architecture = concat("sm_", major, minor);
    if (!is_built_for(major, minor)) {
        return Refusal{concat("the device is ", architecture,
                              ", but the library was built with GPU_TARGETS=", CK_GPU_TARGETS)};
    }
    return Device{
        .ordinal = ordinal,
        .architecture = architecture,
        .compute_units = attribute(cudaDevAttrMultiProcessorCount, ordinal),
        .cache_bytes = static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize, ordinal)),
        .is_host = false,
    };
}

/// The default pool returns its memory at every synchronisation, and the next Run would pay to map
/// it again. Ours keeps some.
cudaMemPool_t make_pool(int ordinal) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {.type = cudaMemLocationTypeDevice, .id = ordinal};
    std::uint64_t kept_bytes = std::uint64_t{256} << 20;

    // The first Run may be inside a graph capture, which by default forbids making a pool.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaMemPool_t pool = nullptr;
    cudaError_t error = cudaMemPoolCreate(&pool, &properties);
    if (error == cudaSuccess) {
        error = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    check_cuda(error, "making the scratch pool");
    return pool;
}

}  // namespace

Result<const Device*> current_device() {
    int ordinal = 0;
    if (const cudaError_t error = cudaGetDevice(&ordinal); error != cudaSuccess) {
        return Refusal{concat("no device was found: ", cudaGetErrorString(error))};
    }
    static PerDevice<Result<Device>> devices;
    const Result<Device>& device = devices.get(ordinal, [&] { return describe(ordinal); });
    if (!device) return device.refusal();
    return &*device;
}

void* allocate_scratch(const Device& device, std::size_t bytes, hipStream_t stream) {
    static PerDevice<cudaMemPool_t> pools;
    cudaMemPool_t pool = pools.get(device.ordinal, [&] { return make_pool(device.ordinal); });
    void* scratch = nullptr;
    check_cuda(cudaMallocFromPoolAsync(&scratch, bytes, pool, stream), "allocating scratch");
    return scratch;
}

void free_scratch(void* scratch, hipStream_t stream) noexcept { cudaFreeAsync(scratch, stream); }

}  // namespace ck::runtime
