// This file is compiled for the device.
#include "gpu/upload.hpp"

#include "core/arithmetic.hpp"
#include "gpu/platform.hpp"

namespace ck::gpu {

/// Each thread writes one byte, since lanes read different places of an argument in turn.
template <int kArgumentBytes>
struct Upload {
    static constexpr int kThreads = 256;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 1;
    static constexpr bool kIsPass = true;
    /// The rest is for the other members, and for the arguments that a runtime adds.
    static constexpr std::size_t kCapacity = kArgumentBytes - 320;

    std::byte* to;
    long_index_t count;
    std::byte bytes[kCapacity];

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        const long_index_t index = block * kThreads + thread_index();
        if (index < count) store_global(to + index, bytes[index]);
    }
};

namespace {

/// Returns how many bytes it has sent. A launch copies its whole argument, however little of it is
/// used, so this takes the least that holds them.
template <int kArgumentBytes = 4 << 10>
std::size_t upload_some(std::span<const std::byte> bytes, std::byte* to,
                        const core::Launch& launch) {
    using Kernel = Upload<kArgumentBytes>;
    if constexpr (kArgumentBytes < kMaxArgumentBytes) {
        if (bytes.size() > Kernel::kCapacity)
            return upload_some<2 * kArgumentBytes>(bytes, to, launch);
    }
    const std::size_t count = std::min(bytes.size(), Kernel::kCapacity);
    Kernel kernel{.to = to, .count = static_cast<long_index_t>(count), .bytes = {}};
    std::copy_n(bytes.data(), count, kernel.bytes);
    launch_kernel(kernel, ceil_div(kernel.count, Kernel::kThreads), launch);
    return count;
}

}  // namespace

void upload(std::span<const std::byte> bytes, std::byte* to, const core::Launch& launch) {
    for (std::size_t sent = 0; sent < bytes.size();)
        sent += upload_some(bytes.subspan(sent), to + sent, launch);
}

}  // namespace ck::gpu
