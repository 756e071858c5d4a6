// A small f16 problem of each family, called as a client would. The ops' descriptions would add
// far more host time than they were to measure.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ck/library/utility/device_memory.hpp"

namespace ck::profiler {

/// What every problem runs on. Only the host's time is of interest, so all inputs are the same
/// zeros.
struct Playground {
    static constexpr std::size_t kBytes = 32 << 20;

    Playground() { in.SetZero(); }

    DeviceMem in{kBytes};
    DeviceMem out{kBytes};
    /// More than copies of all tensors would take, in f32.
    DeviceMem workspace{8 * kBytes};
};

/// One length of each problem is `size`, from 1 to this.
inline constexpr int kLargestSize = 2048;
inline constexpr int kUsualSize = 64;
/// N and K of the single GEMMs, whose M is `size`.
inline constexpr int kGemmWidth = 512;

using Enqueue = std::function<void(hipStream_t)>;

struct Caller {
    std::string name;
    /// Does all that comes before a call, and gives the call.
    std::function<Enqueue(int size)> prepare;
    /// Only makes an argument and checks it. Empty for a peer.
    std::function<void(int size)> check{};
};

/// Each asks its factory for instances only when it is first called.
std::vector<Caller> library_callers(const Playground& playground);
std::vector<Caller> cublaslt_callers(const Playground& playground);

}  // namespace ck::profiler
