// Streams, events and graphs that destroy themselves. Not in CK.
#pragma once

#include <exception>

#include "ck/host_utility/hip_check_error.hpp"

namespace ck {

template <class Handle>
using HipHandle = std::unique_ptr<std::remove_pointer_t<Handle>, hipError_t (*)(Handle)>;

/// A stream that does not wait for the default stream.
inline HipHandle<hipStream_t> make_stream() {
    hipStream_t stream = nullptr;
    HIP_CHECK_ERROR(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return {stream, &hipStreamDestroy};
}

inline HipHandle<hipEvent_t> make_event() {
    hipEvent_t event = nullptr;
    HIP_CHECK_ERROR(hipEventCreate(&event));
    return {event, &hipEventDestroy};
}

/// A graph of the work that `enqueue` puts on `stream`.
inline HipHandle<hipGraphExec_t> capture_graph(hipStream_t stream, hipStreamCaptureMode mode,
                                               const std::function<void()>& enqueue) {
    hipGraph_t graph = nullptr;
    HIP_CHECK_ERROR(hipStreamBeginCapture(stream, mode));
    std::exception_ptr failure;
    try {
        enqueue();
    } catch (...) {
        failure = std::current_exception();  // The capture must end, or it spoils all later work.
    }
    const hipError_t ended = hipStreamEndCapture(stream, &graph);
    const HipHandle<hipGraph_t> owned_graph(graph, &hipGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    hip_check_error(ended, "capturing a graph");

    hipGraphExec_t executable = nullptr;
    HIP_CHECK_ERROR(hipGraphInstantiateWithFlags(&executable, graph, 0));
    return {executable, &hipGraphExecDestroy};
}

}  // namespace ck
