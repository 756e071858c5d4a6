// What the tests know of the device that they run on.
#pragma once

#include <gtest/gtest.h>

#include "ck/host_utility/hip_handles.hpp"
#include "ck/library/utility/device_memory.hpp"

namespace ck::test {

inline constexpr std::string_view kBackend = CK_BACKEND_NAME;
inline constexpr bool kOnGpu = kBackend == "cuda" || kBackend == "hip";
/// The emulator is about a thousand times slower than the CPU, so it gets fewer and smaller cases.
inline constexpr bool kOnEmulator = kBackend == "emulator";

int device_count();

/// Skips the running test unless there is a device, and no earlier test has made it fault.
void skip_without_device();

using Stream = HipHandle<hipStream_t>;

/// Keeps a GPU's stream busy for a millisecond or so, while the host queues more work behind it.
class Delay {
  public:
    void enqueue(hipStream_t stream) const;

  private:
    DeviceMem ballast_{kOnGpu ? std::size_t{256} << 20 : 0};
};

/// Runs `body` in a new process, in which only the running test has started. Its failures count.
void in_fresh_process(const std::function<void()>& body);

}  // namespace ck::test
