// The compilers' builtins and PTX instructions that the chip layers call, under the same names.
#pragma once

#include <cstring>

#include "core/arithmetic.hpp"
#include "emulator/instructions.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

struct Lds {
    template <class Value>
    Value load(int offset) const {
        Value value{};
        emulator::read_lds(offset, &value, sizeof value);
        return value;
    }
    template <class Value>
    void store(int offset, Value value) const {
        emulator::write_lds(offset, &value, sizeof value);
    }
};

/// NVIDIA aligns an access to its size, and AMD not at all.
inline bool check_alignment(const void* address, std::size_t bytes) {
    const bool natural = emulator::settings().chip.family == emulator::Family::Nvidia;
    if (!natural || is_aligned(address, bytes)) return true;
    emulator::fault("an access to global memory is misaligned");
    return false;
}

template <class Value>
Value load_global(const void* source) {
    Value value{};
    if (check_alignment(source, sizeof value)) std::memcpy(&value, source, sizeof value);
    return value;
}

template <class Value>
void store_global(void* destination, Value value) {
    if (check_alignment(destination, sizeof value)) std::memcpy(destination, &value, sizeof value);
}

template <emulator::MatrixInstruction kInstruction, class T, int kInputs, int kSums>
struct MatrixBuiltin {
    using Inputs = Vector<std::conditional_t<is_same_v<T, half_t>, half_t, short>, kInputs>;
    using Sums = Vector<float, kSums>;

    /// MFMA's three modifiers are not modelled.
    Sums operator()(Inputs a, Inputs b, Sums sums, int cbsz = 0, int abid = 0, int blgp = 0) const {
        if ((cbsz | abid | blgp) != 0) emulator::fault("an MFMA modifier is not 0");
        emulator::multiply_add(kInstruction, core::kElementType<T>, &a, &b, &sums);
        return sums;
    }
};

template <class T>
using Mfma = MatrixBuiltin<emulator::MatrixInstruction::Mfma16x16x16, T, 4, 4>;
template <class T>
using WmmaGfx11 = MatrixBuiltin<emulator::MatrixInstruction::WmmaGfx11, T, 16, 8>;
template <class T>
using WmmaGfx12 = MatrixBuiltin<emulator::MatrixInstruction::WmmaGfx12, T, 8, 8>;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
inline constexpr Mfma<half_t> __builtin_amdgcn_mfma_f32_16x16x16f16;
inline constexpr Mfma<bhalf_t> __builtin_amdgcn_mfma_f32_16x16x16bf16_1k;
inline constexpr WmmaGfx11<half_t> __builtin_amdgcn_wmma_f32_16x16x16_f16_w32;
inline constexpr WmmaGfx11<bhalf_t> __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32;
inline constexpr WmmaGfx12<half_t> __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12;
inline constexpr WmmaGfx12<bhalf_t> __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12;

inline int __builtin_amdgcn_readfirstlane(int value) { return emulator::read_lane(value, 0); }
inline void __builtin_amdgcn_sched_barrier(int /*mask*/) {}
inline int __reduce_max_sync(unsigned /*lanes*/, int value) { return emulator::wave_max(value); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

template <class T>
void pin(T& /*value*/) {}

namespace ptx {

inline void cp_async_16(Lds /*lds*/, int offset, const void* source) {
    emulator::start_copy(offset, load_global<emulator::CopiedBytes>(source));
}

inline void cp_async_commit_group() { emulator::commit_copies(); }

template <int kPending>
void cp_async_wait_group() {
    emulator::await_copies(kPending);
}

inline Chunk ldmatrix_x4(Lds lds, int offset, bool transposed = false) {
    auto elements = lds.load<emulator::MatrixRow>(offset);
    emulator::distribute_matrices(elements, transposed);
    return bit_cast<Chunk>(elements);
}

inline Chunk ldmatrix_x4_trans(Lds lds, int offset) { return ldmatrix_x4(lds, offset, true); }

template <class T>
void mma_m16n8k16(Chunk a, std::uint32_t b0, std::uint32_t b1, float* sums) {
    const std::array b{b0, b1};
    emulator::multiply_add(emulator::MatrixInstruction::MmaM16N8K16, core::kElementType<T>, &a, &b,
                           sums);
}

}  // namespace ptx
}  // namespace ck::gpu
