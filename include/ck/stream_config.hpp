#pragma once

#include "ck/ck.hpp"

/// Where `Run` enqueues its work, and whether it times it.
struct StreamConfig {
    /// Null is the default stream.
    hipStream_t stream_id_ = nullptr;
    /// Wait for the work and return its mean time in milliseconds. The result is that of one run.
    bool time_kernel_ = false;
    /// Above 0, `Run` names the problem and its kernel on standard error.
    int log_level_ = 0;
    /// Runs before the timed ones.
    int cold_niters_ = 5;
    /// Timed runs. On the CPU they stop after about a second.
    int nrepeat_ = 50;
    /// Empty the device's cache before each timed run.
    bool flush_cache = false;
    /// CK rotates copies of the inputs to defeat the cache. Above 1, this acts as `flush_cache`.
    int rotating_count = 1;
};
