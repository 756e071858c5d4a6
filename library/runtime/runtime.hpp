// What the library needs from a back end besides the HIP calls. Each folder here implements it.
#pragma once

#include <mutex>

#include "ck/ck.hpp"
#include "runtime/result.hpp"

namespace ck::runtime {

inline constexpr int kMaxDevices = 256;

struct Device {
    int ordinal;
    std::string architecture;  ///< "sm_90", "gfx942" or "cpu"
    int compute_units;         ///< Multiprocessors, compute units or threads
    std::size_t cache_bytes;   ///< The last level
    bool is_host;              ///< Work has finished when its launch returns.
};

/// The calling thread's device, or why the library's kernels cannot run on it.
Result<const Device*> current_device();

/// Device memory for work on `stream`, aligned to `kScratchAlignment`. It may be given back as soon
/// as that work is enqueued. Neither call waits for the device, and both can be captured in a
/// graph.
inline constexpr std::size_t kScratchAlignment = 256;
void* allocate_scratch(const Device& device, std::size_t bytes, hipStream_t stream);
void free_scratch(void* scratch, hipStream_t stream) noexcept;

class Scratch {
  public:
    Scratch(const Device& device, std::size_t bytes, hipStream_t stream)
        : data_(bytes > 0 ? allocate_scratch(device, bytes, stream) : nullptr), stream_(stream) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        if (data_ != nullptr) free_scratch(data_, stream_);
    }

    std::byte* data() const { return static_cast<std::byte*>(data_); }

  private:
    void* data_;
    hipStream_t stream_;
};

/// One `T` for each device, made on first use by whichever thread gets there first. None is ever
/// destroyed, because clients may call the library as the process ends.
template <class T>
class PerDevice {
  public:
    template <class Make>
    const T& get(int ordinal, Make make) {
        Slot& slot = slots_.at(ordinal);
        std::call_once(slot.made, [&] { slot.value = new T(make()); });
        return *slot.value;
    }

  private:
    struct Slot {
        std::once_flag made;
        const T* value = nullptr;
    };
    std::array<Slot, kMaxDevices> slots_;
};

}  // namespace ck::runtime
