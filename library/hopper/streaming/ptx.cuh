// The instructions that only the streaming kernels use.
#pragma once

#include "hopper/wgmma.cuh"

namespace ck::hopper::streaming {

/// A warp's 16 x 16 elements of wgmma's A. Pair i of a lane is at row lane / 4 + 8 (i % 2), and
/// starts at k = 2 (lane % 4) + 8 (i / 2).
using Fragment = std::uint32_t[4];

/// Arrives once this thread's copies so far have landed.
CK_DEVICE void arrive_after_copies(Barrier barrier) {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];"
                 :
                 : "r"(barrier.address)
                 : "memory");
}

CK_DEVICE void expect_bytes(Barrier barrier, int bytes) {
    asm volatile("mbarrier.expect_tx.shared::cta.b64 [%0], %1;"
                 :
                 : "r"(barrier.address), "r"(bytes)
                 : "memory");
}

/// Lets wgmma see what this thread has written to shared memory.
CK_DEVICE void publish_to_wgmma() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

template <int kBytes>
CK_DEVICE std::uint32_t load_shared(SharedAddress from) {
    std::uint32_t bits;
    if constexpr (kBytes == 1) asm volatile("ld.shared.u8 %0, [%1];" : "=r"(bits) : "r"(from));
    if constexpr (kBytes == 2) asm volatile("ld.shared.u16 %0, [%1];" : "=r"(bits) : "r"(from));
    if constexpr (kBytes == 4) asm volatile("ld.shared.u32 %0, [%1];" : "=r"(bits) : "r"(from));
    return bits;
}

/// (bits & mask) ^ flips, in one instruction although both are constants.
CK_DEVICE std::uint32_t mask_and_flip(std::uint32_t bits, std::uint32_t mask, std::uint32_t flips) {
    asm("lop3.b32 %0, %0, %1, %2, 0x6A;" : "+r"(bits) : "r"(mask), "r"(flips));
    return bits;
}

template <core::ElementType kType>
CK_DEVICE std::uint32_t subtract_pairs(std::uint32_t a, std::uint32_t b) {
    if constexpr (kType == core::ElementType::F16) {
        asm("sub.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
        asm("sub.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
}

CK_DEVICE std::uint32_t f16_pair_from_f8(std::uint16_t codes) {
    std::uint32_t pair;
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(codes));
    return pair;
}

// clang-format off
#define CK_WGMMA_FROM_REGISTERS(n, type, NAMES, OPERANDS, ...)                                  \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type " {" NAMES "}, " \
                 OPERANDS ", 1, 1, 1, 0;"                                                       \
                 : __VA_ARGS__                                                                  \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b.descriptor()))
#define CK_WGMMA_OF_WIDTH(type)                                                                 \
    if constexpr (kSums == 8) {                                                                 \
        CK_WGMMA_FROM_REGISTERS(16, type, "%0, %1, %2, %3, %4, %5, %6, %7",                     \
                                "{%8, %9, %10, %11}, %12", CK_FOUR("+f", 0), CK_FOUR("+f", 4)); \
    } else if constexpr (kSums == 32) {                                                         \
        CK_WGMMA_FROM_REGISTERS(64, type, CK_NAMES_2, "{%32, %33, %34, %35}, %36",              \
                                CK_SUMS_2("+f"));                                               \
    } else {                                                                                    \
        static_assert(kSums == 64);                                                             \
        CK_WGMMA_FROM_REGISTERS(128, type, CK_NAMES_4, "{%64, %65, %66, %67}, %68",             \
                                CK_SUMS_4("+f"));                                               \
    }

/// Starts sums += A B.
template <core::ElementType kType, int kSums, class OperandB>
CK_DEVICE void wgmma_from_registers(float (&sums)[kSums], const Fragment& a, OperandB b) {
    if constexpr (kType == core::ElementType::F16) {
        CK_WGMMA_OF_WIDTH("f16")
    } else {
        CK_WGMMA_OF_WIDTH("bf16")
    }
}
// clang-format on

#undef CK_WGMMA_OF_WIDTH
#undef CK_WGMMA_FROM_REGISTERS

}  // namespace ck::hopper::streaming
