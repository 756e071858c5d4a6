// The current GPU, its scratch and its streams. Here CUDA and HIP differ only in their prefix.
#include "runtime/gpu/device.hpp"

#include <future>

#include "ck/host_utility/hip_check_error.hpp"
#include "runtime/head_start.hpp"

#ifdef CK_BACKEND_CUDA
#include <cuda_runtime_api.h>
#define VENDOR(name) cuda##name
#else
#define VENDOR(name) hip##name
#endif

namespace ck::runtime {
namespace {

void check(VENDOR(Error_t) error, const char* what) {
    // NOLINTNEXTLINE(readability-redundant-casting): not on CUDA.
    hip_check_error(static_cast<hipError_t>(error), what);
}

/// The default pool returns its memory at every synchronisation, and the next Run would pay to map
/// it again. Ours keeps some.
VENDOR(MemPool_t) make_pool(int ordinal) {
    VENDOR(MemPoolProps) properties{};
    properties.allocType = VENDOR(MemAllocationTypePinned);
    properties.location = {.type = VENDOR(MemLocationTypeDevice), .id = ordinal};
    std::uint64_t kept_bytes = std::uint64_t{256} << 20;

    // The first Run may be inside a graph capture, which by default forbids making a pool.
    auto mode = VENDOR(StreamCaptureModeRelaxed);
    std::ignore = VENDOR(ThreadExchangeStreamCaptureMode)(&mode);
    VENDOR(MemPool_t) pool = nullptr;
    auto error = VENDOR(MemPoolCreate)(&pool, &properties);
    if (error == VENDOR(Success)) {
        error = VENDOR(MemPoolSetAttribute)(pool, VENDOR(MemPoolAttrReleaseThreshold), &kept_bytes);
    }
    std::ignore = VENDOR(ThreadExchangeStreamCaptureMode)(&mode);
    check(error, "making the scratch pool");
    return pool;
}

}  // namespace

Result<const Device*> current_device() {
    int ordinal = 0;
    if (const hipError_t error = hipGetDevice(&ordinal); error != hipSuccess) {
        return no_device(error);
    }
    static PerDevice<Result<Device>> devices;
    const Result<Device>& device = devices.get(ordinal, [&] { return describe_device(ordinal); });
    if (!device) return device.refusal();
    return &*device;
}

void* allocate_scratch(const Device& device, std::size_t bytes, hipStream_t stream) {
    static PerDevice<VENDOR(MemPool_t)> pools;
    auto* pool = pools.get(device.ordinal, [&] { return make_pool(device.ordinal); });
    void* scratch = nullptr;
    check(VENDOR(MallocFromPoolAsync)(&scratch, bytes, pool, stream), "allocating scratch");
    return scratch;
}

void free_scratch(void* scratch, hipStream_t stream) noexcept {
    std::ignore = VENDOR(FreeAsync)(scratch, stream);
}

void with_head_start(hipStream_t stream, const std::function<void()>& enqueue) {
    using Signal = std::future<void>;
    const auto await = [](hipStream_t /*stream*/, VENDOR(Error_t) /*status*/, void* signal) {
        // Not for ever: a launch may wait for the stream, as when its queue is full.
        constexpr std::chrono::milliseconds kLongest{10};
        std::unique_ptr<Signal>(static_cast<Signal*>(signal))->wait_for(kLongest);
    };
    std::promise<void> enqueued;
    auto signal = std::make_unique<Signal>(enqueued.get_future());
    check(VENDOR(StreamAddCallback)(stream, await, signal.get(), 0), "holding a stream back");
    std::ignore = signal.release();
    enqueue();
    enqueued.set_value();
}

}  // namespace ck::runtime
