// The instructions that only the Hopper kernels use, each in a small named function. wgmma has a
// file of its own.
#pragma once

#include <cuda.h>

#include "gpu/platform/opaque.hpp"

namespace ck::hopper {

using namespace gpu::ptx;
using gpu::computed_once;

CK_DEVICE int lane_index() { return static_cast<int>(threadIdx.x % 32); }

/// What follows from this is not moved out of a loop, where it would take up a register.
CK_DEVICE int fresh_lane_index() {
    int lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

/// Tells the compiler that the whole warp agrees on a value. It then keeps the value in a uniform
/// register, and does not derive it again from slow special registers inside a loop.
template <class T>
CK_DEVICE T uniform(T value) {
    return __shfl_sync(~0U, value, 0);
}

CK_DEVICE int warp_index() { return uniform(static_cast<int>(threadIdx.x / 32)); }

/// True in one lane of a converged warp, always the same one.
CK_DEVICE bool elect_one() {
    std::uint32_t elected;
    asm volatile("{ .reg .pred p; elect.sync _|p, ~0; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected != 0;
}

template <int kRegisters>
CK_DEVICE void release_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(kRegisters));
}

template <int kRegisters>
CK_DEVICE void claim_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(kRegisters));
}

/// As `computed_once`, for ptxas too, which sees through that. It costs a shuffle.
CK_DEVICE std::uint32_t held(std::uint32_t value) { return __shfl_sync(~0U, value, lane_index()); }

/// A copy that the compiler cannot turn into a chain of selects.
CK_DEVICE void move_register(float& to, float from) {
    asm volatile("mov.f32 %0, %1;" : "=f"(to) : "f"(from));
}

CK_DEVICE void move_register(int& to, int from) {
    asm volatile("mov.b32 %0, %1;" : "=r"(to) : "r"(from));
}

// Barriers among some warps of a block.

CK_DEVICE void named_barrier_sync(int id, int threads) {
    asm volatile("bar.sync %0, %1;" : : "r"(id), "r"(threads) : "memory");
}

CK_DEVICE void named_barrier_arrive(int id, int threads) {
    asm volatile("bar.arrive %0, %1;" : : "r"(id), "r"(threads) : "memory");
}

// Words in global memory that blocks write and read while they run. Each word changes as a whole.

CK_DEVICE void post_word(std::uint64_t* to, std::uint64_t word) {
    asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" : : "l"(to), "l"(word) : "memory");
}

/// Whoever acquires the word also sees the writes that came before it.
CK_DEVICE void release_word(std::uint64_t* to, std::uint64_t word) {
    asm volatile("st.release.gpu.global.b64 [%0], %1;" : : "l"(to), "l"(word) : "memory");
}

CK_DEVICE std::uint64_t acquire_word(const std::uint64_t* from) {
    std::uint64_t word;
    asm volatile("ld.acquire.gpu.global.b64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
    return word;
}

CK_DEVICE void poll_words_if(bool wanted, const std::uint64_t* from, uint4& words) {
    auto two = bit_cast<ulonglong2>(words);
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %3, 0; @p ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2]; }"
        : "+l"(two.x), "+l"(two.y)
        : "l"(from), "r"(int{wanted})
        : "memory");
    words = bit_cast<uint4>(two);
}

// TMA.

/// A box is named by its first element.
struct Box {
    int column;  ///< Along the contiguous axis.
    int row;
    int inner;  ///< Its place in the batch.
    int outer;
};

CK_DEVICE void prefetch_tensor_map(const CUtensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" : : "l"(&map) : "memory");
}

/// For a map that a kernel wrote. TMA may have cached another that had its address.
CK_DEVICE void acquire_tensor_map(const CUtensorMap& map) {
    asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" : : "l"(&map) : "memory");
}

CK_DEVICE void tma_prefetch(const CUtensorMap& map, Box box) {
    asm volatile("cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];"
                 :
                 : "l"(&map), "r"(box.column), "r"(box.row), "r"(box.inner), "r"(box.outer)
                 : "memory");
}

/// A load goes to `address`, and signals `done`, in each block of the cluster whose bit is set in
/// `blocks`, or in this one if none is.
struct Destination {
    SharedAddress address;
    Barrier done;
    std::uint16_t blocks;

    CK_DEVICE Destination after(int bytes) const { return {address + bytes, done, blocks}; }
};

// Operands 0 to 3 are the destination's and the map, and the rest are the caller's.
#define CK_TMA_ASM(shape, modes, operands, ...)                                                   \
    asm volatile("cp.async.bulk.tensor." shape ".mbarrier::complete_tx::bytes" modes " " operands \
                 ";"                                                                              \
                 :                                                                                \
                 : "r"(to.address), "r"(to.done.address), "h"(to.blocks), "l"(&map), __VA_ARGS__  \
                 : "memory")
#define CK_TMA_LOAD(shape, coordinates, offsets, ...)                                          \
    do {                                                                                       \
        if (to.blocks == 0) {                                                                  \
            CK_TMA_ASM(shape, "", "[%0], [%3, {" coordinates "}], [%1]" offsets, __VA_ARGS__); \
        } else {                                                                               \
            CK_TMA_ASM(shape, ".multicast::cluster",                                           \
                       "[%0], [%3, {" coordinates "}], [%1]" offsets ", %2", __VA_ARGS__);     \
        }                                                                                      \
    } while (false)

CK_DEVICE void tma_load(Destination to, const CUtensorMap& map, Box box) {
    CK_TMA_LOAD("4d.shared::cluster.global", "%4, %5, %6, %7", "", "r"(box.column), "r"(box.row),
                "r"(box.inner), "r"(box.outer));
}

/// Where a walk in the im2col mode starts, from the innermost axis on.
struct Pixel {
    int position[3];
    int outer;
};

using PixelOffsets = int[3];

/// `kRank` is the map's number of spatial axes.
template <int kRank>
CK_DEVICE void tma_load_pixels(Destination to, const CUtensorMap& map, int channel,
                               const Pixel& first, const PixelOffsets& offsets) {
    const int(&at)[3] = first.position;
    const auto offset = [&](int axis) { return static_cast<std::uint16_t>(offsets[axis]); };
    if constexpr (kRank == 2) {
        CK_TMA_LOAD("4d.shared::cluster.global.im2col", "%4, %5, %6, %7", ", {%8, %9}",
                    "r"(channel), "r"(at[0]), "r"(at[1]), "r"(first.outer), "h"(offset(0)),
                    "h"(offset(1)));
    } else if constexpr (kRank == 3) {
        CK_TMA_LOAD("5d.shared::cluster.global.im2col", "%4, %5, %6, %7, %8", ", {%9, %10, %11}",
                    "r"(channel), "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(first.outer),
                    "h"(offset(0)), "h"(offset(1)), "h"(offset(2)));
    } else {
        CK_TMA_LOAD("3d.shared::cluster.global.im2col", "%4, %5, %6", ", {%7}", "r"(channel),
                    "r"(at[0]), "r"(first.outer), "h"(offset(0)));
    }
}

#undef CK_TMA_LOAD
#undef CK_TMA_ASM

// Copies that each thread starts for itself, and waits for in groups.

/// Starts a copy of 16 aligned bytes. It brings their neighbours, which the next chunk needs, into
/// L2.
CK_DEVICE void start_copy_if(bool wanted, SharedAddress to, const void* from) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %2, 0;\n"
        "@p cp.async.cg.shared.global.L2::256B [%0], [%1], 16; }"
        :
        : "r"(to), "l"(from), "r"(int{wanted})
        : "memory");
}

CK_DEVICE void start_copy(SharedAddress to, const float* from) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(to), "l"(from) : "memory");
}

/// Waits until all but the warp's last `kPending` groups have landed.
template <int kPending>
CK_DEVICE void wait_for_copies() {
    wait_for_own_copies<kPending>();
    __syncwarp();
}

// Global memory. A condition inside the instruction spares the branch that the compiler would add.

CK_DEVICE void store_vector_if(bool wanted, void* to, uint4 v) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %5, 0; @p st.global.v4.b32 [%0], {%1, %2, %3, %4}; }"
        :
        : "l"(to), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w), "r"(int{wanted}));
}

CK_DEVICE void store_vector_if(bool wanted, void* to, uint4 v, std::uint64_t cache_policy) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %5, 0;\n"
        "@p st.global.L2::cache_hint.v4.b32 [%0], {%1, %2, %3, %4}, %6; }"
        :
        : "l"(to), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w), "r"(int{wanted}), "l"(cache_policy));
}

CK_DEVICE float2 load_pair(const float* from) {
    float2 pair;
    asm volatile("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(pair.x), "=f"(pair.y) : "l"(from));
    return pair;
}

CK_DEVICE void store_element_if(bool wanted, std::uint16_t* to, std::uint16_t value) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.global.b16 [%0], %1; }"
                 :
                 : "l"(to), "h"(value), "r"(int{wanted}));
}

CK_DEVICE void store_byte_if(bool wanted, std::uint8_t* to, std::uint32_t value) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.global.b8 [%0], %1; }"
                 :
                 : "l"(to), "r"(value), "r"(int{wanted}));
}

CK_DEVICE std::uint16_t load_element_if(bool wanted, const std::uint16_t* from) {
    std::uint16_t value = 0;
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.b16 %0, [%1]; }"
                 : "+h"(value)
                 : "l"(from), "r"(int{wanted}));
    return value;
}

/// `count * bytes` after `pointer`, in one instruction.
template <class T>
CK_DEVICE T* add_product(T* pointer, unsigned bytes, unsigned count) {
    return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) +
                                std::uint64_t{bytes} * count);
}

// Shared memory.

template <class T>
CK_DEVICE T& shared_at(SharedAddress address) {
    return *static_cast<T*>(__cvta_shared_to_generic(address));
}

// Unlike `shared_at`, these two stay where they are written, ahead of the stores that need them.

CK_DEVICE std::uint16_t load_shared_element(SharedAddress from) {
    std::uint16_t value;
    asm volatile("ld.shared.b16 %0, [%1];" : "=h"(value) : "r"(from) : "memory");
    return value;
}

CK_DEVICE void store_shared_element_if(bool wanted, SharedAddress to, std::uint16_t value) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.shared.b16 [%0], %1; }"
                 :
                 : "r"(to), "h"(value), "r"(int{wanted})
                 : "memory");
}

CK_DEVICE uint4 load_shared_vector(SharedAddress from) {
    uint4 v;
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "r"(from)
                 : "memory");
    return v;
}

/// The reverse of `load_matrices`.
CK_DEVICE void store_matrices(SharedAddress row, const std::uint32_t* pairs) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(row), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

// Numbers.

template <class T>
CK_DEVICE float2 unpack_pair(std::uint32_t pair) {
    if constexpr (is_same_v<T, half_t>) {
        return __half22float2(reinterpret_cast<const __half2&>(pair));
    } else {
        return {__uint_as_float(pair << 16), __uint_as_float(pair & 0xFFFF0000)};
    }
}

/// The epilogue's transcendentals in one special-function instruction each, with an absolute error
/// of at most 2^-11. An exponential and a reciprocal would take two.
struct FastMath {
    static constexpr float kSigmoidScale = 0.5F;

    static CK_DEVICE float tanh(float x) {
        float y;
        asm("tanh.approx.f32 %0, %1;" : "=f"(y) : "f"(x));
        return y;
    }
    static CK_DEVICE float scaled_sigmoid(float half_x) { return 0.5F * tanh(half_x) + 0.5F; }
};

}  // namespace ck::hopper
