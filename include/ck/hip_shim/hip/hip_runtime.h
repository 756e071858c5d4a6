// The HIP calls that clients use, for the cuda and cpu back ends. libck_instances implements them,
// so a client needs neither ROCm nor the CUDA toolkit. Only our CMake package leads to this folder.
//
// On cuda, streams, events and graphs are CUDA's own types, and the error codes are CUDA's.
// On cpu, memory is host memory, each call has finished when it returns, and there are no graphs.
#pragma once

#include <cstddef>

#define CK_HIP_SHIM 1

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, performance-enum-size)
#if !defined(__host__) && !defined(__CUDACC__)
#ifdef __HIP__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#else
#define __host__
#define __device__
#endif
#endif

using hipStream_t = struct CUstream_st*;
using hipEvent_t = struct CUevent_st*;
using hipGraph_t = struct CUgraph_st*;
using hipGraphExec_t = struct CUgraphExec_st*;

enum hipError_t : int {
    hipSuccess = 0,
    hipErrorInvalidValue = 1,
    hipErrorOutOfMemory = 2,
    hipErrorNoDevice = 100,
    hipErrorInvalidDevice = 101,
    hipErrorNotReady = 600,
    hipErrorNotSupported = 801,
};

enum hipMemcpyKind {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice,
    hipMemcpyDefault,
};

enum hipStreamCaptureMode {
    hipStreamCaptureModeGlobal,
    hipStreamCaptureModeThreadLocal,
    hipStreamCaptureModeRelaxed,
};

inline constexpr unsigned hipStreamDefault = 0;
inline constexpr unsigned hipStreamNonBlocking = 1;

// The namespace keeps these symbols apart from a real HIP runtime in the same process.
#pragma GCC visibility push(default)
inline namespace ck_hip_shim {

const char* hipGetErrorString(hipError_t error);
hipError_t hipGetLastError();

hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceSynchronize();

hipError_t hipMalloc(void** pointer, std::size_t bytes);
hipError_t hipFree(void* pointer);
hipError_t hipMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
hipError_t hipMemset(void* destination, int value, std::size_t bytes);
hipError_t hipMemsetAsync(void* destination, int value, std::size_t bytes,
                          hipStream_t stream = nullptr);
hipError_t hipMemcpy(void* destination, const void* source, std::size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void* destination, const void* source, std::size_t bytes,
                          hipMemcpyKind kind, hipStream_t stream = nullptr);

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamQuery(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags = 0);

hipError_t hipEventCreate(hipEvent_t* event);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop);

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long flags);
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);
hipError_t hipGraphExecDestroy(hipGraphExec_t executable);
hipError_t hipGraphDestroy(hipGraph_t graph);

template <class T>
hipError_t hipMalloc(T** pointer, std::size_t bytes) {
    return hipMalloc(reinterpret_cast<void**>(pointer), bytes);
}

inline hipError_t hipStreamCreate(hipStream_t* stream) {
    return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

}  // namespace ck_hip_shim
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, performance-enum-size)
