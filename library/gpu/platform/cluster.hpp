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
        asm volatile(
            "mbarrier.init.shared::cta.b64 [%0], 1;\n fence.mbarrier_init.release.cluster;" ::"r"(
                ptx::shared_address(lds, thread_index() * Mailbox::kBytes))
            : "memory");
    }
    __syncthreads();
    asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
}

CK_DEVICE void await_cluster() { asm volatile("barrier.cluster.wait.aligned;" ::: "memory"); }

/// Writes `word` at `offset` in the LDS of the cluster's `block`.
CK_DEVICE void send(const Mailbox& mailbox, int block, int offset, std::uint32_t word) {
    asm volatile(
        "{ .reg .b32 place, box;\n"
        "mapa.shared::cluster.u32 place, %0, %2;\n"
        "mapa.shared::cluster.u32 box, %1, %2;\n"
        "st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [place], %3, [box]; }" ::"r"(
            ptx::shared_address(mailbox.lds, offset)),
        "r"(ptx::shared_address(mailbox.lds, mailbox.offset)), "r"(block), "r"(word)
        : "memory");
}

/// All threads of the block wait until it has been sent `bytes`.
CK_DEVICE void receive(const Mailbox& mailbox, int bytes) {
    const int box = ptx::shared_address(mailbox.lds, mailbox.offset);
    if (thread_index() == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(box), "r"(bytes)
                     : "memory");
    }
    asm volatile(
        "{ .reg .pred done;\n"
        "retry: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0;\n"
        "@!done bra retry; }" ::"r"(box)
        : "memory");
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
