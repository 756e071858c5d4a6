// NVIDIA's instructions, each in a small named function, for the portable kernels and for Hopper's.
// Shared memory is addressed by its 32-bit window offset throughout.
#pragma once

#include "ck/utility/data_type.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

#ifdef __CUDA_ARCH__
inline constexpr int kSmVersion = __CUDA_ARCH__ / 10;
#else
inline constexpr int kSmVersion = 90;
#endif

namespace ptx {

using SharedAddress = std::uint32_t;

// Copies that each thread starts for itself, and waits for in groups.

CK_DEVICE void start_whole_vector_copy(SharedAddress to, const void* from) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;"
                 :
                 : "r"(to), "l"(from)
                 : "memory");
}

/// Reads only the first `bytes` of 16, and writes zeros after them.
template <bool kThroughL1>
CK_DEVICE void start_vector_copy(SharedAddress to, const void* from, int bytes = 16) {
    if constexpr (kThroughL1) {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(to), "l"(from), "r"(bytes)
                     : "memory");
    } else {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                     :
                     : "r"(to), "l"(from), "r"(bytes)
                     : "memory");
    }
}

/// Unless `reads`, it writes zeros and leaves `from` alone.
template <int kBytes>
CK_DEVICE void start_copy_or_zero(SharedAddress to, const void* from, bool reads) {
#define CK_COPY_OR_ZERO(mode)                                                   \
    asm volatile("{ .reg .pred skips; setp.eq.s32 skips, %3, 0; cp.async." mode \
                 " [%0], [%1], %2, skips; }"                                    \
                 :                                                              \
                 : "r"(to), "l"(from), "n"(kBytes), "r"(int{reads})             \
                 : "memory")
    if constexpr (kBytes == 16) {
        CK_COPY_OR_ZERO("cg.shared.global.L2::128B");
    } else {
        CK_COPY_OR_ZERO("ca.shared.global");
    }
#undef CK_COPY_OR_ZERO
}

CK_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits until all but the thread's last `kPending` groups have landed.
template <int kPending>
CK_DEVICE void wait_for_own_copies() {
    asm volatile("cp.async.wait_group %0;" : : "n"(kPending) : "memory");
}

// Matrices.

/// Four 8 x 8 matrices of 16-bit values. Each lane names one row and gets a pair from each matrix.
CK_DEVICE void load_matrices(std::uint32_t* pairs, SharedAddress row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(row)
                 : "memory");
}

/// As `load_matrices`, but a lane's pair lies in two neighbouring rows.
CK_DEVICE void load_transposed_matrices(std::uint32_t* pairs, SharedAddress row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(row)
                 : "memory");
}

/// m16n8k16 of 16-bit factors, or m16n8k32 of 8-bit ones. Adds to `sums[0]` ... `sums[3]`.
template <class T, class Sum>
CK_DEVICE void mma_32_bytes(Chunk a, const std::uint32_t (&b)[2], Sum* sums) {
#define CK_MMA(shape, types, sum)                                          \
    asm("mma.sync.aligned." shape ".row.col." types                        \
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])           \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
    if constexpr (is_same_v<T, half_t>) {
        CK_MMA("m16n8k16", "f32.f16.f16.f32", "+f");
    } else if constexpr (is_same_v<T, bhalf_t>) {
        CK_MMA("m16n8k16", "f32.bf16.bf16.f32", "+f");
    } else if constexpr (is_same_v<T, f8_ocp_t>) {
        CK_MMA("m16n8k32", "f32.e4m3.e4m3.f32", "+f");
    } else if constexpr (is_same_v<T, bf8_ocp_t>) {
        CK_MMA("m16n8k32", "f32.e5m2.e5m2.f32", "+f");
    } else {
        CK_MMA("m16n8k32", "s32.s8.s8.s32", "+r");
    }
#undef CK_MMA
}

/// Before sm_90 this is four m8n8k4, with the same lane maps.
CK_DEVICE void mma_f64_m16n8k8(const double (&a)[4], const double (&b)[2], double* sums) {
    if constexpr (kSmVersion >= 90) {
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
            : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
    } else {
        CK_UNROLL
        for (int i = 0; i < 4; ++i) {
            asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                : "+d"(sums[i % 2 * 2]), "+d"(sums[i % 2 * 2 + 1])
                : "d"(a[i]), "d"(b[i / 2]));
        }
    }
}

// Overlap with the neighbouring kernels in the stream, from sm_90 on.

/// Until this returns, the previous kernel may still be reading and writing global memory.
CK_DEVICE void wait_for_previous_kernel() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
CK_DEVICE void let_next_kernel_start() {
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
}

// Clusters, from sm_90 on.

/// Publishes none of this thread's writes, and so does not wait for them.
CK_DEVICE void cluster_arrive_relaxed() {
    asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
}

CK_DEVICE void cluster_wait() {
    asm volatile("barrier.cluster.wait.acquire.aligned;" ::: "memory");
}

/// The same place in the shared memory of the cluster's block `rank`.
CK_DEVICE SharedAddress in_block(SharedAddress address, int rank) {
    SharedAddress remote;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(remote) : "r"(address), "r"(rank));
    return remote;
}

/// An mbarrier: a phase ends when the expected arrivals and bytes have all come.
struct Barrier {
    static constexpr int kBytes = 8;
    SharedAddress address;

    CK_DEVICE void init(int arrivals) const {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     :
                     : "r"(address), "r"(arrivals)
                     : "memory");
    }

    CK_DEVICE void arrive_expecting(int bytes) const {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     :
                     : "r"(address), "r"(bytes)
                     : "memory");
    }

    /// The barrier may be in any block of the cluster.
    CK_DEVICE void arrive() const {
        asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" : : "r"(address) : "memory");
    }

    /// Waits for the end of the phase with this parity. A new barrier has just ended phase 1.
    CK_DEVICE void wait(int parity) const {
        asm volatile(
            "{ .reg .pred done;\n"
            "retry: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
            "@!done bra retry; }"
            :
            : "r"(address), "r"(parity)
            : "memory");
    }
};

CK_DEVICE void publish_barrier_inits() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

/// Stores to any block of the cluster, and counts the bytes on that block's barrier.
CK_DEVICE void send_to_cluster(SharedAddress to, uint4 v, Barrier done) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
        " [%0], {%1, %2, %3, %4}, [%5];"
        :
        : "r"(to), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w), "r"(done.address)
        : "memory");
}

CK_DEVICE void send_to_cluster(SharedAddress to, std::uint32_t word, Barrier done) {
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
                 :
                 : "r"(to), "r"(word), "r"(done.address)
                 : "memory");
}

}  // namespace ptx
}  // namespace ck::gpu
