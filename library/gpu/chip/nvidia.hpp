// sm_80 and up: two mma.sync with 16 x 8 sums, side by side.
#pragma once

#include "gpu/chip/fma.hpp"

namespace ck::gpu {

struct NvidiaWave {
    static constexpr int kLanes = 32;

    /// A reduction leaves its result in a register that the lanes share.
    static CK_DEVICE int uniform(int value) { return __reduce_max_sync(~0U, value); }
};

template <class Piece>
struct CopyingMultiplier : PlainMultiplier<NvidiaWave, Piece> {
    /// Through registers, a panel crosses the L1 cache's data path three times instead of once.
    static constexpr bool kCopiesToLds = true;
    static CK_DEVICE void start_copy(Lds lds, int offset, const void* source) {
        ptx::start_whole_vector_copy(shared_address(lds, offset), source);
    }
    static CK_DEVICE void start_partial_copy(Lds lds, int offset, const void* source, int bytes) {
        ptx::start_vector_copy<false>(shared_address(lds, offset), source, bytes);
    }
    template <class Element>
    static CK_DEVICE void start_element_copy(Lds lds, int offset, const Element* source,
                                             bool exists) {
        ptx::start_copy_or_zero<sizeof(Element)>(shared_address(lds, offset), source, exists);
    }
    template <int kPending>
    static CK_DEVICE void await_copies() {
        ptx::commit_copies();
        ptx::wait_for_own_copies<kPending>();
    }

    /// Where the instructions put a sum.
    static CK_DEVICE Place mma_place(int lane, int index) {
        return {lane / 4 + index / 2 % 2 * 8, index / 4 * 8 + lane % 4 * 2 + index % 2};
    }
};

/// 16-bit and 8-bit factors, 32 bytes deep, fed by ldmatrix.
template <class T>
struct Mma : CopyingMultiplier<Chunk> {
    static constexpr int kSliceK = 2 * kChunkLength<T>;
    using Sums = SumOf<T>[8];

    // Each eight lanes name a quarter, in the order of the registers that mma.sync takes.
    static CK_DEVICE Place a_place(int lane, int /*piece*/) {
        return {lane % 16, lane / 16 * kChunkLength<T>};
    }
    static CK_DEVICE Place b_place(int lane, int /*piece*/) {
        return {lane / 16 * 8 + lane % 8, lane / 8 % 2 * kChunkLength<T>};
    }
    static CK_DEVICE Place sum_place(int lane, int index) { return mma_place(lane, index); }

    static CK_DEVICE void multiply_add(const Chunk (&a)[1], const Chunk (&b)[1], Sums& sums) {
        CK_UNROLL
        for (int half = 0; half < 2; ++half) {
            const std::uint32_t y[] = {b[0][2 * half], b[0][2 * half + 1]};
            if constexpr (is_float8_v<T>) {
                // This instruction is reported to keep fewer bits than f32, so it adds to zeros.
                float products[4]{};
                ptx::mma_32_bytes<T>(a[0], y, products);
                CK_UNROLL
                for (int i = 0; i < 4; ++i) sums[4 * half + i] += products[i];
            } else {
                ptx::mma_32_bytes<T>(a[0], y, &sums[4 * half]);
            }
        }
    }

    static CK_DEVICE Chunk load_piece(Lds lds, int offset) {
        std::uint32_t pairs[4];
        ptx::load_matrices(pairs, shared_address(lds, offset));
        return Chunk{pairs[0], pairs[1], pairs[2], pairs[3]};
    }

    static constexpr int kSquare = sizeof(T) == 2 ? 8 : 0;
    static CK_DEVICE Chunk load_transposed_piece(Lds lds, int offset) {
        std::uint32_t pairs[4];
        ptx::load_transposed_matrices(pairs, shared_address(lds, offset));
        return Chunk{pairs[0], pairs[1], pairs[2], pairs[3]};
    }
};

/// f64, and f32 widened in registers. A lane reads single elements, whichever way a panel lies.
template <class T>
struct DoubleMma : CopyingMultiplier<T> {
    static constexpr int kSliceK = 8;
    static constexpr int kAPieces = 4;
    static constexpr int kBPieces = 4;
    static constexpr bool kHasSumPairs = true;
    using Sums = double[8];

    static CK_DEVICE Place a_place(int lane, int piece) {
        return {row_of(lane / 4) + piece % 2 * 8, k_of(lane) ^ piece / 2};
    }
    static CK_DEVICE Place b_place(int lane, int piece) { return a_place(lane, piece); }
    static CK_DEVICE Place sum_place(int lane, int index) {
        const Place place = CopyingMultiplier<T>::mma_place(lane, index);
        return {row_of(place.row), row_of(place.column)};
    }

    static CK_DEVICE void multiply_add(const T (&a)[4], const T (&b)[4], Sums& sums) {
        const double x[] = {a[0], a[1], a[2], a[3]};
        CK_UNROLL
        for (int half = 0; half < 2; ++half) {
            const double y[] = {b[half], b[half + 2]};
            ptx::mma_f64_m16n8k8(x, y, &sums[half == 0 ? 0 : 4]);
        }
    }

    static constexpr int kSquare = 1;
    static CK_DEVICE T load_transposed_piece(Lds lds, int offset) { return lds.load<T>(offset); }

  private:
    // Rows go in the order 0 1 4 5 2 3 6 7, and four lanes take k = 0 3 5 6. No read then meets a
    // bank twice, in either type and either layout.
    static CK_DEVICE int row_of(int row) { return (row & 9) | (row & 2) << 1 | (row & 4) >> 1; }
    static CK_DEVICE int k_of(int lane) { return lane % 4 * 2 + (lane ^ lane / 2) % 2; }
};

/// `kVersion` is 90 for sm_90.
template <int kVersion>
struct Nvidia : NvidiaWave {
    /// There f64's matrix instructions have the peak of f32's FMA, and come much nearer to it.
    static constexpr bool kWidensFloats = kVersion == 80 || kVersion == 90;
    template <class T>
    using Wide = std::conditional_t<is_same_v<T, double> || kWidensFloats, DoubleMma<T>,
                                    Fma<NvidiaWave, T, kChunkBytes>>;

    /// For sm_90 the compiler widens 8-bit floats at each mma.sync. Only its wgmma takes them.
    static constexpr bool kHasFloat8 = kVersion == 89 || kVersion / 10 == 12;
    template <class T>
    static constexpr bool kHas =
        !is_float8_v<T> || (kHasFloat8 && kIsAnyOf<T, f8_ocp_t, bf8_ocp_t>);

    template <class T>
    using Multiplier = std::conditional_t<kIsAnyOf<T, float, double>, Wide<T>,
                                          std::conditional_t<kHas<T>, Mma<T>, void>>;
};

}  // namespace ck::gpu
