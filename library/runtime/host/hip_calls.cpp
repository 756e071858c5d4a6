// The HIP calls on host memory. Each has finished when it returns, so streams have no state.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <new>
#include <utility>

#include "core/arithmetic.hpp"

struct CUstream_st {};

struct CUevent_st {
    std::chrono::steady_clock::time_point recorded;
};

inline namespace ck_hip_shim {
namespace {

constexpr std::align_val_t kAlignment{256};  // As on a GPU.

#ifdef CK_BACKEND_EMULATOR
constexpr int kDevices = 2;
#else
constexpr int kDevices = 1;
#endif

thread_local int current_ordinal = 0;
thread_local hipError_t last_error = hipSuccess;

hipError_t fail(hipError_t error) { return last_error = error; }

template <class T>
hipError_t give(T* result, T value) {
    if (result == nullptr) return fail(hipErrorInvalidValue);
    *result = value;
    return hipSuccess;
}

std::size_t bytes_in_pages(int name) {
    return static_cast<std::size_t>(sysconf(name) * sysconf(_SC_PAGESIZE));
}

/// A GPU's driver maps memory in pages of 2 MiB, and some of CK's clients write beyond their
/// buffers into the rest of one. Here that would break the heap. Untouched pages cost nothing.
std::size_t with_slack(std::size_t bytes) {
#ifndef __SANITIZE_ADDRESS__
    constexpr std::size_t kPageBytes = std::size_t{2} << 20;
    if (bytes >= kPageBytes / 32) return ck::round_up(bytes, kPageBytes);
#endif
    return bytes;
}

}  // namespace

const char* hipGetErrorString(hipError_t error) {
    switch (error) {
        case hipSuccess: return "no error";
        case hipErrorInvalidValue: return "invalid argument";
        case hipErrorOutOfMemory: return "out of memory";
        case hipErrorNoDevice: return "no device was found";
        case hipErrorInvalidDevice: return "invalid device ordinal";
        case hipErrorNotReady: return "device not ready";
        case hipErrorNotSupported: return "not supported on the CPU";
    }
    return "unknown error";
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }

hipError_t hipGetDeviceCount(int* count) { return give(count, kDevices); }
hipError_t hipGetDevice(int* device) { return give(device, current_ordinal); }
hipError_t hipSetDevice(int device) {
    if (device < 0 || device >= kDevices) return fail(hipErrorInvalidDevice);
    current_ordinal = device;
    return hipSuccess;
}
hipError_t hipDeviceSynchronize() { return hipSuccess; }

hipError_t hipMalloc(void** pointer, std::size_t bytes) {
    if (pointer == nullptr || bytes == 0) return give<void*>(pointer, nullptr);
    const bool can_fit = bytes <= bytes_in_pages(_SC_PHYS_PAGES);
    *pointer = can_fit ? ::operator new(with_slack(bytes), kAlignment, std::nothrow) : nullptr;
    return *pointer != nullptr ? hipSuccess : fail(hipErrorOutOfMemory);
}

hipError_t hipFree(void* pointer) {
    ::operator delete(pointer, kAlignment);
    return hipSuccess;
}

hipError_t hipMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
    const hipError_t error = give(free_bytes, bytes_in_pages(_SC_AVPHYS_PAGES));
    return error != hipSuccess ? error : give(total_bytes, bytes_in_pages(_SC_PHYS_PAGES));
}

hipError_t hipMemset(void* destination, int value, std::size_t bytes) {
    if (bytes == 0) return hipSuccess;
    if (destination == nullptr) return fail(hipErrorInvalidValue);
    std::memset(destination, value, bytes);
    return hipSuccess;
}

hipError_t hipMemsetAsync(void* destination, int value, std::size_t bytes, hipStream_t /*stream*/) {
    return hipMemset(destination, value, bytes);
}

hipError_t hipMemcpy(void* destination, const void* source, std::size_t bytes,
                     hipMemcpyKind /*kind*/) {
    if (bytes == 0) return hipSuccess;
    if (destination == nullptr || source == nullptr) return fail(hipErrorInvalidValue);
    std::memmove(destination, source, bytes);
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void* destination, const void* source, std::size_t bytes,
                          hipMemcpyKind kind, hipStream_t /*stream*/) {
    return hipMemcpy(destination, source, bytes, kind);
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
    static CUstream_st any_stream;
    return give(stream, &any_stream);
}
hipError_t hipStreamDestroy(hipStream_t /*stream*/) { return hipSuccess; }
hipError_t hipStreamQuery(hipStream_t /*stream*/) { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t /*stream*/) { return hipSuccess; }
hipError_t hipStreamWaitEvent(hipStream_t /*stream*/, hipEvent_t /*event*/, unsigned /*flags*/) {
    return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) {
    return event != nullptr ? give(event, new CUevent_st) : fail(hipErrorInvalidValue);
}

hipError_t hipEventDestroy(hipEvent_t event) {
    delete event;
    return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t /*stream*/) {
    return give(event, {std::chrono::steady_clock::now()});
}

hipError_t hipEventSynchronize(hipEvent_t /*event*/) { return hipSuccess; }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    if (start == nullptr || stop == nullptr) return fail(hipErrorInvalidValue);
    const std::chrono::duration<float, std::milli> elapsed = stop->recorded - start->recorded;
    return give(milliseconds, elapsed.count());
}

hipError_t hipStreamBeginCapture(hipStream_t /*stream*/, hipStreamCaptureMode /*mode*/) {
    return fail(hipErrorNotSupported);
}
hipError_t hipStreamEndCapture(hipStream_t /*stream*/, hipGraph_t* /*graph*/) {
    return fail(hipErrorNotSupported);
}
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* /*executable*/, hipGraph_t /*graph*/,
                                        unsigned long long /*flags*/) {
    return fail(hipErrorNotSupported);
}
hipError_t hipGraphLaunch(hipGraphExec_t /*executable*/, hipStream_t /*stream*/) {
    return fail(hipErrorNotSupported);
}
hipError_t hipGraphExecDestroy(hipGraphExec_t /*executable*/) { return fail(hipErrorNotSupported); }
hipError_t hipGraphDestroy(hipGraph_t /*graph*/) { return fail(hipErrorNotSupported); }

}  // namespace ck_hip_shim
