// Blocks of a cluster send words to each other's LDS. Only sm_90 has this.
#pragma once

#include "gpu/platform.hpp"

namespace ck::gpu {

inline constexpr int kMostClusterBlocks = 16;
inline constexpr int kPortableClusterBlocks = 8;

inline int most_cluster_blocks([[maybe_unused]] const runtime::Device& device) {
#ifdef CK_BACKEND_CUDA
    // A cluster lies in one of the chip's groups of units. Among 8 groups, one then has 16.
    constexpr int kUnitsForLargest = 8 * (kMostClusterBlocks - 1) + 1;
    if (device.architecture.starts_with("sm_90")) {
        return device.compute_units >= kUnitsForLargest ? kMostClusterBlocks
                                                        : kPortableClusterBlocks;
    }
#endif
    return 1;
}

/// Before each launch: the setting belongs to a context, which a client may have reset.
template <class Kernel>
void allow_cluster([[maybe_unused]] BlockShape shape) {
#ifdef CK_BACKEND_CUDA
    if (shape.cluster_blocks <= kPortableClusterBlocks) return;
    runtime::check_cuda(cudaFuncSetAttribute(entry<Kernel, Kernel::kResidentBlocks>,
                                             cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
                        "asking for a large cluster");
#endif
}

/// A place in each block's LDS that counts the bytes which have arrived there. It serves once.
struct Mailbox {
    static constexpr int kBytes = 8;

    Lds lds;
    int offset;
};

#if __CUDA_ARCH__ == 900
inline constexpr bool kHasClusters = true;

/// All threads of the cluster call this, and later `await_cluster`, before any of them sends.
CK_DEVICE void open_mailboxes(Lds lds, int count) {
    if (thread_index() < count) {
        ptx::Barrier{shared_address(lds, thread_index() * Mailbox::kBytes)}.init(1);
        ptx::publish_barrier_inits();
    }
    __syncthreads();
    ptx::cluster_arrive_relaxed();
}

CK_DEVICE void await_cluster() { ptx::cluster_wait(); }

/// Writes `word` at `offset` in the LDS of the cluster's `block`.
CK_DEVICE void send(const Mailbox& mailbox, int block, int offset, std::uint32_t word) {
    ptx::send_to_cluster(ptx::in_block(shared_address(mailbox.lds, offset), block), word,
                         {ptx::in_block(shared_address(mailbox.lds, mailbox.offset), block)});
}

/// All threads of the block wait until it has been sent `bytes`.
CK_DEVICE void receive(const Mailbox& mailbox, int bytes) {
    const ptx::Barrier box{shared_address(mailbox.lds, mailbox.offset)};
    if (thread_index() == 0) box.arrive_expecting(bytes);
    box.wait(0);
}
#else
inline constexpr bool kHasClusters = false;

CK_DEVICE void open_mailboxes(Lds /*lds*/, int /*count*/) {}
CK_DEVICE void await_cluster() {}
CK_DEVICE void send(const Mailbox& /*mailbox*/, int /*block*/, int /*offset*/,
                    std::uint32_t /*word*/) {}
CK_DEVICE void receive(const Mailbox& /*mailbox*/, int /*bytes*/) {}
#endif

}  // namespace ck::gpu
