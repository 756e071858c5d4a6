// The HIP calls, each of which is the CUDA call of the same name.
#include "runtime/cuda/error.hpp"

inline namespace ck_hip_shim {

using ck::runtime::to_hip;

const char* hipGetErrorString(hipError_t error) {
    return cudaGetErrorString(static_cast<cudaError_t>(error));
}

hipError_t hipGetLastError() { return to_hip(cudaGetLastError()); }
hipError_t hipGetDeviceCount(int* count) { return to_hip(cudaGetDeviceCount(count)); }
hipError_t hipGetDevice(int* device) { return to_hip(cudaGetDevice(device)); }
hipError_t hipSetDevice(int device) { return to_hip(cudaSetDevice(device)); }
hipError_t hipDeviceSynchronize() { return to_hip(cudaDeviceSynchronize()); }
hipError_t hipMalloc(void** pointer, std::size_t bytes) {
    return to_hip(cudaMalloc(pointer, bytes));
}
hipError_t hipFree(void* pointer) { return to_hip(cudaFree(pointer)); }
hipError_t hipMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
    return to_hip(cudaMemGetInfo(free_bytes, total_bytes));
}
hipError_t hipMemset(void* destination, int value, std::size_t bytes) {
    return to_hip(cudaMemset(destination, value, bytes));
}
hipError_t hipMemsetAsync(void* destination, int value, std::size_t bytes, hipStream_t stream) {
    return to_hip(cudaMemsetAsync(destination, value, bytes, stream));
}
hipError_t hipMemcpy(void* destination, const void* source, std::size_t bytes, hipMemcpyKind kind) {
    return to_hip(cudaMemcpy(destination, source, bytes, static_cast<cudaMemcpyKind>(kind)));
}
hipError_t hipMemcpyAsync(void* destination, const void* source, std::size_t bytes,
                          hipMemcpyKind kind, hipStream_t stream) {
    return to_hip(
        cudaMemcpyAsync(destination, source, bytes, static_cast<cudaMemcpyKind>(kind), stream));
}
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
    return to_hip(cudaStreamCreateWithFlags(stream, flags));
}
hipError_t hipStreamDestroy(hipStream_t stream) { return to_hip(cudaStreamDestroy(stream)); }
hipError_t hipStreamQuery(hipStream_t stream) { return to_hip(cudaStreamQuery(stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) {
    return to_hip(cudaStreamSynchronize(stream));
}
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    return to_hip(cudaStreamWaitEvent(stream, event, flags));
}
hipError_t hipEventCreate(hipEvent_t* event) { return to_hip(cudaEventCreate(event)); }
hipError_t hipEventDestroy(hipEvent_t event) { return to_hip(cudaEventDestroy(event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return to_hip(cudaEventRecord(event, stream));
}
hipError_t hipEventSynchronize(hipEvent_t event) { return to_hip(cudaEventSynchronize(event)); }
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    return to_hip(cudaEventElapsedTime(milliseconds, start, stop));
}
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    return to_hip(cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode)));
}
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
    return to_hip(cudaStreamEndCapture(stream, graph));
}
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long flags) {
    return to_hip(cudaGraphInstantiateWithFlags(executable, graph, flags));
}
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    return to_hip(cudaGraphLaunch(executable, stream));
}
hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    return to_hip(cudaGraphExecDestroy(executable));
}
hipError_t hipGraphDestroy(hipGraph_t graph) { return to_hip(cudaGraphDestroy(graph)); }

}  // namespace ck_hip_shim
